package installcheck

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

// Run returns what a program prints. KUBECONFIG names the test cluster.
func Run(program string, arguments ...string) string {
	GinkgoHelper()
	ctx, cancel := context.WithTimeout(context.Background(), 2*Patience)
	defer cancel()
	command := exec.CommandContext(ctx, program, arguments...)
	command.Env = append(os.Environ(), "KUBECONFIG="+Cluster.Kubeconfig())
	var stderr strings.Builder
	command.Stderr = &stderr
	output, err := command.Output()
	Expect(err).NotTo(HaveOccurred(), "%s %s:\n%s%s", program, strings.Join(arguments, " "), output, &stderr)
	return strings.TrimSpace(string(output))
}

// Field returns a function that reads a JSONPath from an object, for Eventually.
func Field(namespace, object, path string) func() (string, error) {
	return func() (string, error) {
		return TryKubectl("get", "--namespace", namespace, object, fmt.Sprintf("--output=jsonpath={%s}", path))
	}
}
