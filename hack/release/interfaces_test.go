package main

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/hack/release/compat"
	"shipkeeper.dev/shipkeeper/hack/release/tree"
)

// releasedTree is a minimal source tree with each kind of interface. Its plugin prints help as cobra does.
var releasedTree = map[string]string{
	"go.mod": "module example.com/widgets\n\ngo 1.24\n",
	"main.go": `package main

import ("flag"; "log"; "os")

func main() {
	flag.String("address", ":80", "Where to listen. See also POD_NAMESPACE.")
	flag.Func("level", "How much to log. Default: info.", func(string) error { return nil })
	flag.Bool("version", false, "Print the version.")
	flag.Parse()
	for _, name := range []string{"POD_NAMESPACE", "SHIPKEEPER_LEVEL"} {
		if os.Getenv(name) != "" {
			log.Fatal("invalid value for ", name)
		}
	}
}`,
	"cmd/kubectl-shipkeeper/main.go": `package main

import ("fmt"; "os")

func main() {
	if len(os.Args) == 2 {
		fmt.Print("Available Commands:\n  status   Show it\n\n")
	} else if os.Args[1] == "status" {
		fmt.Print("Flags:\n  -A, --all   Everywhere\n      --timeout duration   Wait (default 1m0s)\n")
	}
}`,
	"controllers/metrics.go":                     `package controllers; var total = with.NewCounterVec(Opts{Name: "widgets_total"}, []string{"kind", "result"})`,
	"internal/metrics.go":                        `package internal; var size = with.NewGauge(Opts{Name: "widgets_size"})`,
	"charts/shipkeeper/values.schema.json":       `{"properties": {"image": {"properties": {"tag": {}}}}}`,
	"config/components/extra/kustomization.yaml": "",
}

func treeWith(t *testing.T, replacements ...string) string {
	t.Helper()
	dir, files, replacer := t.TempDir(), tree.Files{}, strings.NewReplacer(replacements...)
	for name, content := range releasedTree {
		files[replacer.Replace(name)] = []byte(replacer.Replace(content))
	}
	NewWithT(t).Expect(files.Write(dir)).To(Succeed())
	return dir
}

func TestInterfaces(t *testing.T) {
	g, released := NewWithT(t), treeWith(t)
	g.Expect(compat.Interfaces(t.Context(), released, treeWith(t,
		"flag.Parse()", `flag.Int("port", 1, "New."); flag.Parse()`, "Where to listen.", "The address.",
		"Everywhere", `Everywhere\n      --new   New`, `"result"`, `"result", "cause"`, `"tag": {}`, `"tag": {}, "digest": {}`,
	))).To(BeEmpty(), "additions and new wording break nothing")

	g.Expect(compat.Interfaces(t.Context(), released, treeWith(t,
		`"address"`, `"listen"`, "Default: info", "Default: warn", `"POD_NAMESPACE", `, "",
		"-A, --all", "    --all", "1m0s", "2m0s",
		`"result"`, `"outcome"`, "NewGauge", "NewCounter", `"tag"`, `"version"`, "components/extra", "components/more",
	))).To(ConsistOf(
		"operator: the flag --address is gone",
		"operator: the default :80 of the flag --address is gone",
		"operator: the default info of the flag --level is gone",
		"operator: the variable POD_NAMESPACE is gone",
		"plugin: the short form -A of the flag --all of status is gone",
		"plugin: the default 1m0s of the flag --timeout of status is gone",
		`metrics: the label "result" of "widgets_total" is gone`,
		`metrics: the gauge "widgets_size" is gone`,
		"chart: the value image.tag is gone",
		"kustomize: config/components/extra/kustomization.yaml is gone",
	))

	g.Expect(compat.Interfaces(t.Context(), released, treeWith(t, "status", "show", "SHIPKEEPER_LEVEL", "LEVEL"))).
		To(ContainElements("plugin: the command status is gone", "operator: the variable SHIPKEEPER_LEVEL is gone"))

	g.Expect(compat.Interfaces(t.Context(), treeWith(t, "Available Commands", "Commands"), released)).Error().
		To(MatchError(ContainSubstring("nothing to compare")), "help that cannot be read must not pass as unchanged")
}
