// Package secretproviders gives specs the real External Secrets Operator, and the real CRDs of every provider that Shipkeeper
// knows. It runs the scripts in hack/secrets, which download and build them once, and starts the operator against the test's
// own API server.
package secretproviders

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
)

// CRDs returns the folder of the providers' CRDs. root is the repository's.
func CRDs(root string) string {
	GinkgoHelper()
	return provide(root, "crds.sh")
}

// StartExternalSecrets runs the External Secrets Operator for a namespace, or for all with "", until
// stop is called or the Ginkgo node that started it ends.
func StartExternalSecrets(root, kubeconfig, namespace string) (stop func()) {
	GinkgoHelper()
	ctx, kill := context.WithCancel(context.Background())
	command := exec.CommandContext(ctx, provide(root, "build-external-secrets.sh"),
		"--namespace="+namespace, "--metrics-addr=0", "--loglevel=error", "--concurrent=4",
		// With this cache, the operator can miss the Secret that it has just created, fail to create it again, and
		// then stay not Ready until its next refresh, an hour later.
		"--enable-managed-secrets-caching=false",
		"--enable-cluster-store-reconciler=false", "--enable-cluster-external-secret-reconciler=false",
		"--enable-push-secret-reconciler=false", "--enable-cluster-push-secret-reconciler=false")
	command.Env = append(os.Environ(), "KUBECONFIG="+kubeconfig)
	command.Stdout, command.Stderr = GinkgoWriter, GinkgoWriter
	Expect(command.Start()).To(Succeed())
	stop = sync.OnceFunc(func() {
		kill()
		_ = command.Wait()
	})
	DeferCleanup(stop)
	return stop
}

// Store is the YAML of the SecretStore "store", which reads the Secrets of its own namespace.
func Store(namespace string, server *rest.Config) string {
	GinkgoHelper()
	server = rest.CopyConfig(server)
	Expect(rest.LoadTLSFiles(server)).To(Succeed())
	return fmt.Sprintf(`
apiVersion: v1
kind: ServiceAccount
metadata: {name: store}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: store}
rules: [{apiGroups: [""], resources: [secrets], verbs: [get, list, watch]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: store}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: store}
subjects: [{kind: ServiceAccount, name: store, namespace: %[1]s}]
---
apiVersion: external-secrets.io/v1
kind: SecretStore
metadata: {name: store}
spec:
  # The store is validated again this soon, in case the binding had not taken effect.
  refreshInterval: 5
  provider:
    kubernetes:
      remoteNamespace: %[1]s
      server: {url: %[2]q, caBundle: %[3]s}
      auth: {serviceAccount: {name: store}}
`, namespace, server.Host, base64.StdEncoding.EncodeToString(server.CAData))
}

// ExternalSecret is the YAML of an ExternalSecret that copies the Secret "upstream" through Store.
// It and its Secret have the label refreshable=true. Each of spec is a further line of its spec.
func ExternalSecret(name string, spec ...string) string {
	return externalSecret(name, append(spec, "secretStoreRef: {name: store}", "dataFrom: [{extract: {key: upstream}}]"))
}

// GeneratedSecret is the YAML of an ExternalSecret that generates a password at each sync, labelled like ExternalSecret.
func GeneratedSecret(name string) string {
	return `
apiVersion: generators.external-secrets.io/v1alpha1
kind: Password
metadata: {name: ` + name + `}
spec: {length: 24, allowRepeat: true, noUpper: false}
---` + externalSecret(name, []string{"dataFrom: [{sourceRef: {generatorRef: {kind: Password, name: " + name + "}}}]"})
}

func externalSecret(name string, spec []string) string {
	return `
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: ` + name + `, labels: {refreshable: "true"}}
spec:
  ` + strings.Join(spec, "\n  ") + "\n"
}

func provide(root, script string) string {
	GinkgoHelper()
	command := exec.CommandContext(context.Background(), filepath.Join(root, "hack", "secrets", script))
	command.Stderr = GinkgoWriter
	path, err := command.Output()
	Expect(err).NotTo(HaveOccurred(), "%s failed; `make secret-providers` runs it with a network", script)
	return strings.TrimSpace(string(path))
}
