// Command apidoc prints the API reference, from the CRD files that it is given. It writes no file.
package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	extensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

const preamble = `# API reference

<!-- Written by make generate, from the comments in api/v1alpha1. -->

All kinds are namespaced, in ` + "`shipkeeper.dev/v1alpha1`. `kubectl explain`" + ` gives the same text.
An object beyond a limit is refused at apply.
`

func main() {
	fmt.Print(preamble)
	var status extensions.JSONSchemaProps
	for _, file := range os.Args[1:] {
		var crd extensions.CustomResourceDefinition
		text, err := os.ReadFile(file)
		if err == nil {
			err = yaml.Unmarshal(text, &crd)
		}
		if err != nil {
			fmt.Fprintf(os.Stderr, "reading %s: %v\n", file, err)
			os.Exit(1)
		}
		root := crd.Spec.Versions[0].Schema.OpenAPIV3Schema
		section(crd.Spec.Names.Kind, fmt.Sprintf("%s Short name: `%s`.", oneLine(root.Description), crd.Spec.Names.ShortNames[0]))
		fields("spec", root.Properties["spec"])
		status = root.Properties["status"]
	}
	section("Status", "The four kinds share one layout.")
	fields("status", status)
}

func section(title, text string) {
	fmt.Printf("\n## %s\n\n%s\n\n| Field | Type | Default | Meaning |\n|---|---|---|---|\n", title, text)
}

func fields(path string, schema extensions.JSONSchemaProps) {
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		field, fieldPath := schema.Properties[name], path+"."+name
		defaultText := ""
		if slices.Contains(schema.Required, name) {
			defaultText = "required"
		} else if field.Default != nil {
			defaultText = "`" + strings.Trim(string(field.Default.Raw), `"`) + "`"
		}
		fmt.Printf("| `%s` | %s | %s | %s |\n", fieldPath, typeOf(field), defaultText, oneLine(field.Description))
		if field.Items != nil {
			field, fieldPath = *field.Items.Schema, fieldPath+"[]"
		}
		if !isStandard(field) {
			fields(fieldPath, field)
		}
	}
}

// isStandard is true for a label selector and a condition, which Kubernetes documents.
func isStandard(schema extensions.JSONSchemaProps) bool {
	_, selector := schema.Properties["matchExpressions"]
	_, condition := schema.Properties["lastTransitionTime"]
	return selector || condition
}

func typeOf(schema extensions.JSONSchemaProps) string {
	_, selector := schema.Properties["matchExpressions"]
	switch {
	case selector:
		return "label selector"
	case schema.XIntOrString:
		return "integer or string"
	case schema.Items != nil && schema.MaxItems != nil:
		return fmt.Sprintf("list of %s, up to %d", typeOf(*schema.Items.Schema), *schema.MaxItems)
	case schema.Items != nil:
		return "list of " + typeOf(*schema.Items.Schema)
	case len(schema.Enum) > 0:
		values := make([]string, len(schema.Enum))
		for i, value := range schema.Enum {
			_ = json.Unmarshal(value.Raw, &values[i]) // Every enum here is of strings.
		}
		return "`" + strings.Join(values, "`, `") + "`"
	case schema.Minimum != nil && schema.Maximum != nil && *schema.Minimum >= 0:
		return fmt.Sprintf("%s, %.0f to %.0f", schema.Type, *schema.Minimum, *schema.Maximum)
	}
	return schema.Type
}

func oneLine(text string) string {
	return strings.NewReplacer("|", `\|`, "*", `\*`).Replace(strings.Join(strings.Fields(text), " "))
}
