package framework

import (
	"os/exec"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// Plugin runs the built kubectl plugin as the administrator, and returns all that it printed.
func Plugin(namespace, stdin string, args ...string) string {
	GinkgoHelper()
	output, code := TryPlugin(namespace, stdin, args...)
	Expect(code).To(BeZero(), output)
	return output
}

// TryPlugin is Plugin for a command that may fail. It also returns the exit code.
func TryPlugin(namespace, stdin string, args ...string) (string, int) {
	GinkgoHelper()
	command := exec.CommandContext(background, RepoPath("bin", "kubectl-shipkeeper"),
		append(args, "--kubeconfig", Cluster.Kubeconfig(), "--cache-dir", GinkgoT().TempDir(), "--namespace", namespace, "--timeout", Patience.String())...)
	command.Stdin = strings.NewReader(stdin)
	output, err := command.CombinedOutput()
	Expect(command.ProcessState).NotTo(BeNil(), "%v", err)
	GinkgoWriter.Printf("%s\n", output)
	return string(output), command.ProcessState.ExitCode()
}

// Why runs kubectl shipkeeper why for a target such as "deploy/api".
func Why(namespace, target string) string {
	GinkgoHelper()
	return Plugin(namespace, "", "why", target)
}
