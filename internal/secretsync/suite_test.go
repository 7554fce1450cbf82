package secretsync_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"shipkeeper.dev/shipkeeper/test/apiserver"
	"shipkeeper.dev/shipkeeper/test/secretproviders"
)

var server *apiserver.Server

func TestSecretSync(t *testing.T) { apiserver.RunSuite(t, "Renewing Secrets") }

var _ = BeforeSuite(func() {
	server = apiserver.Start(func(env *envtest.Environment) {
		env.CRDDirectoryPaths = []string{secretproviders.CRDs(apiserver.RepoPath())}
		env.WebhookInstallOptions = envtest.WebhookInstallOptions{}
	})
	output, err := server.Kubectl("", "apply", "--validate=false", "--kustomize", apiserver.RepoPath("config", "components", "secret-recreate"))
	Expect(err).NotTo(HaveOccurred(), output)
})
