package faults_test

import (
	"context"
	"os/exec"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/test/apiserver"
)

// binary is the path that buildBinary writes the operator to.
var binary string

// buildBinary builds the operator when the first spec needs it.
var buildBinary = sync.OnceValues(func() ([]byte, error) {
	return exec.CommandContext(context.Background(), "go", "build", "-ldflags=-s -w", "-o", binary, apiserver.RepoPath()).CombinedOutput()
})

// operatorCommand returns a command that runs the real binary for one namespace, which is also its admin namespace.
// It opens no port.
func operatorCommand(kubeconfig, namespace string, flags ...string) *exec.Cmd {
	GinkgoHelper()
	output, err := buildBinary()
	Expect(err).NotTo(HaveOccurred(), "%s", output)
	return exec.CommandContext(context.Background(), binary, append([]string{
		"--kubeconfig", kubeconfig, "--namespace", namespace, "--watch-namespace", namespace, "--admin-namespaces", namespace,
		"--leader-elect=false", "--metrics-bind-address=0", "--health-probe-bind-address=0", "--webhook-bind-address=0",
	}, flags...)...)
}
