package crds_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/test/apiserver"
)

var _ = It("The CRDs fit the CEL cost budget of Kubernetes before 1.34, which ignores the maxLength of an int-or-string", func() {
	files, err := filepath.Glob(apiserver.RepoPath("config", "crd", "bases", "*.yaml"))
	Expect(err).NotTo(HaveOccurred())
	var manifests string
	for _, file := range files {
		manifest, err := os.ReadFile(file)
		Expect(err).NotTo(HaveOccurred())
		manifests += string(manifest)
	}
	unbounded := regexp.MustCompile(`maxLength: \d+\n +((pattern: .*\n +)?x-kubernetes-int-or-string)`).ReplaceAllString(manifests, "$1")
	Expect(unbounded).NotTo(Equal(manifests))
	// The API server does not estimate the rules of an installed CRD again, so these get another group.
	output, err := server.Kubectl(strings.ReplaceAll(unbounded, "shipkeeper.dev", "old.example.com"), "create", "--dry-run=server", "--filename=-")
	Expect(err).NotTo(HaveOccurred(), output)
})
