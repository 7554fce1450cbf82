package framework

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// Kubectl runs kubectl as the administrator and returns its standard output, trimmed.
func Kubectl(args ...string) string {
	GinkgoHelper()
	out, err := TryKubectl(args...)
	Expect(err).NotTo(HaveOccurred())
	return out
}

// TryKubectl is Kubectl for a command that may fail. The error holds kubectl's message.
func TryKubectl(args ...string) (string, error) { return kubectl("", args...) }

// Apply applies one or more YAML documents. If namespace is empty, each document must name its own. The objects are deleted
// afterwards, so do not use Apply to change an object that other specs need.
func Apply(namespace, yaml string) {
	GinkgoHelper()
	Expect(TryApply(namespace, yaml)).To(Succeed())
	if !isSpecNamespace(namespace) {
		DeferCleanup(func() error {
			_, err := kubectl(yaml, "delete", "--namespace="+namespace, "--filename=-", "--ignore-not-found", "--wait=false")
			return err
		})
	}
}

// TryApply applies YAML that may be refused. The error holds kubectl's message. Nothing is deleted afterwards.
func TryApply(namespace, yaml string) error {
	_, err := kubectl(yaml, "apply", "--namespace="+namespace, "--filename=-")
	return err
}

func kubectl(stdin string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(background, 2*Patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, "kubectl", append([]string{"--kubeconfig", Cluster.Kubeconfig()}, args...)...)
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("kubectl %s: %w: %s", strings.Join(args, " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.TrimSpace(string(out)), err
}
