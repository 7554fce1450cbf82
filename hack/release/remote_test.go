package main

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/hack/release/command"
	"shipkeeper.dev/shipkeeper/hack/release/source"
)

func TestConfigBuildsFromAGitURL(t *testing.T) {
	g, repository := NewWithT(t), t.TempDir()
	g.Expect(os.CopyFS(filepath.Join(repository, configDir), os.DirFS(root+configDir))).To(Succeed())
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	for _, arguments := range [][]string{
		{"init"}, {"add", "."}, {"-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--message=Release"}, {"tag", "v1.2.3"},
	} {
		g.Expect(command.Output(t.Context(), "git", append([]string{"-C", repository}, arguments...)...)).Error().NotTo(HaveOccurred())
	}

	local, err := source.Build(t.Context(), "kustomize", root+configDir+"/default")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(source.Build(t.Context(), "kustomize", "file://"+repository+"//config/default?ref=v1.2.3")).To(BeComparableTo(local))
}
