// Package monitoring reads config/components/monitoring for the specs that try it on a real Prometheus.
// It writes only to the folders that it is given and to the tool cache. In each function, root is the repository's root.
package monitoring

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"
)

// Tool returns the path of prometheus, promtool or crds.yaml, the Prometheus Operator's CRDs.
func Tool(root, name string) string {
	GinkgoHelper()
	command := exec.CommandContext(context.Background(), filepath.Join(root, "hack", "monitoring", "prometheus.sh"))
	command.Stderr = GinkgoWriter
	folder, err := command.Output()
	Expect(err).NotTo(HaveOccurred(), "`make prometheus` provides %s", name)
	return filepath.Join(strings.TrimSpace(string(folder)), name)
}

// Read decodes one of the component's files.
func Read[T any](root, file string) (decoded T) {
	GinkgoHelper()
	text, err := os.ReadFile(filepath.Join(root, "config", "components", "monitoring", file))
	Expect(err).NotTo(HaveOccurred())
	Expect(yaml.Unmarshal(text, &decoded)).To(Succeed())
	return decoded
}

// WriteRules writes the alerts to rules.yaml in a folder, as the Prometheus Operator would hand them to Prometheus.
func WriteRules(root, folder string) {
	GinkgoHelper()
	rule := Read[struct{ Spec json.RawMessage }](root, "alerts.yaml")
	Expect(os.WriteFile(filepath.Join(folder, "rules.yaml"), rule.Spec, 0o600)).To(Succeed())
}
