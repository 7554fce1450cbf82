package main

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/hack/release/compat"
	"shipkeeper.dev/shipkeeper/hack/release/tree"
)

const releasedCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  scope: Namespaced
  names: {kind: Widget, shortNames: [wd]}
  versions:
  - name: v1
    served: true
    schema:
      openAPIV3Schema:
        description: A widget.
        required: [mode]
        x-kubernetes-validations: [{rule: self.size > 0, message: too small}]
        properties:
          mode: {type: string, enum: [Fast, Slow], default: Fast}
          size: {type: integer, minimum: 1, maximum: 9}
          code: {type: string, pattern: "^x"}
          labels: {type: object, additionalProperties: {type: string, maxLength: 8}}
          parts: {type: array, items: {properties: {name: {type: string, maxLength: 63}}}}
`

const releasedAPI = "package v1\n\ntype Widget struct{ Size int32 }\n"

func checkout(t *testing.T, old, replacement string) string {
	t.Helper()
	dir := t.TempDir()
	NewWithT(t).Expect(tree.Files{
		"go.mod":                        []byte("module example.com/widgets\n\ngo 1.24\n"),
		"api/v1/types.go":               []byte(strings.Replace(releasedAPI, old, replacement, 1)),
		"config/crd/bases/widgets.yaml": []byte(strings.Replace(releasedCRD, old, replacement, 1)),
	}.Write(dir)).To(Succeed())
	return dir
}

func TestCompatibility(t *testing.T) {
	released := checkout(t, "", "")
	for name, change := range map[string]struct{ old, replacement, breaks string }{
		"a new description":   {"A widget.", "A thing.", ""},
		"a new field's rule":  {"          size:", "          color: {x-kubernetes-validations: [{rule: self != ''}]}\n          size:", ""},
		"a new field":         {"          size:", "          color: {type: string}\n          size:", ""},
		"a new choice":        {"Slow]", "Slow, Auto]", ""},
		"a looser bound":      {"maximum: 9", "maximum: 10", ""},
		"no longer required":  {"required: [mode]", "", ""},
		"a new Go field":      {"Size int32", "Size int32; Color string", ""},
		"a renamed field":     {"  size:", "  width:", "v1.size: removed"},
		"another type":        {"type: integer", "type: string", "v1.size: type changed"},
		"a dropped choice":    {", Slow]", "]", "v1.mode: enum changed"},
		"another default":     {"default: Fast", "default: Slow", "v1.mode: default changed"},
		"newly required":      {"[mode]", "[mode, size]", "v1: required changed"},
		"a tighter bound":     {"minimum: 1", "minimum: 2", "v1.size: minimum changed"},
		"a new pattern":       {"maxLength: 63", "maxLength: 63, pattern: a", "v1.parts[].name: pattern changed"},
		"another rule":        {"size > 0", "size > 1", "x-kubernetes-validations changed"},
		"a new message":       {"too small", "write 1 or more", "x-kubernetes-validations changed"},
		"a looser rule":       {"size > 0", "size >= 0", "x-kubernetes-validations changed"},
		"a dropped rule":      {"[{rule: self.size > 0, message: too small}]", "[]", "x-kubernetes-validations changed"},
		"a dropped pattern":   {`, pattern: "^x"`, "", "v1.code: pattern changed"},
		"a dropped enum":      {"enum: [Fast, Slow], ", "", "v1.mode: enum changed"},
		"looser map values":   {"maxLength: 8", "maxLength: 9", "v1.labels: additionalProperties changed"},
		"an unserved version": {"served: true", "served: false", "v1 is no longer served"},
		"another scope":       {"Namespaced", "Cluster", "scope changed"},
		"a lost short name":   {"[wd]", "[]", "short name"},
		"a removed CRD":       {"widgets.example.com", "things.example.com", "widgets.example.com: removed"},
		"another Go type":     {"Size int32", "Size int64", "Widget.Size: changed from int32 to int64"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			g.Expect(releasedCRD + releasedAPI).To(ContainSubstring(change.old))
			breaks, err := compat.Check(t.Context(), released, checkout(t, change.old, change.replacement))
			g.Expect(err).NotTo(HaveOccurred())
			if change.breaks == "" {
				g.Expect(breaks).To(BeEmpty())
			} else {
				g.Expect(breaks).To(ConsistOf(ContainSubstring(change.breaks)))
			}
		})
	}
}
