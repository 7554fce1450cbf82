package framework

import (
	"encoding/json"
	"path"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/test/cluster"
	"shipkeeper.dev/shipkeeper/test/cluster/image"
)

type (
	// App is a tiny busybox image that logs its Build and runs its Script.
	App = image.App
	// ImageSpec describes any other image.
	ImageSpec = image.Spec
	// RegistryOptions describes an additional registry.
	RegistryOptions = cluster.RegistryOptions
)

// Scripts for an App.
const (
	IdleScript  = image.Idle
	CrashScript = image.Crash
)

// ImageRegistry is a real registry that the nodes pull from.
type ImageRegistry struct{ *cluster.Registry }

// StartRegistry starts an empty registry. Call its Stop and Start to simulate an outage. The operator is allowed to use plain HTTP
// with it. With TLS, the operator must be configured to trust RegistryCA.
func StartRegistry(options RegistryOptions) ImageRegistry {
	GinkgoHelper()
	registry, err := Cluster.NewRegistry(background, options)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(registry.Stop)
	return ImageRegistry{registry}
}

// RegistryCA is the CA, in PEM, of every registry and server with TLS.
func RegistryCA() string {
	GinkgoHelper()
	ca, err := Cluster.RegistryCA()
	Expect(err).NotTo(HaveOccurred())
	return string(ca)
}

// Ref returns the full name of an image in this registry, for example Ref(namespace, "app:latest").
func (r ImageRegistry) Ref(elem ...string) string { return r.Host + "/" + path.Join(elem...) }

// Push pushes an App to a Ref and returns its digest.
func (r ImageRegistry) Push(ref string, app App) string {
	GinkgoHelper()
	return r.PushImage(ref, uniqueSpec(ref, app))
}

// PushIndex pushes a multi-platform image, with one App for each Arch, and returns the index's digest.
func (r ImageRegistry) PushIndex(ref string, apps ...App) string {
	GinkgoHelper()
	specs := make([]image.Spec, len(apps))
	for i, app := range apps {
		specs[i] = uniqueSpec(ref, app)
	}
	digest, err := image.PushIndex(ref, specs, r.remote()...)
	Expect(err).NotTo(HaveOccurred())
	return digest
}

// uniqueSpec makes an App differ from the same App in another repository.
// Otherwise a node would hold one image for both, and report it under whichever name it saw first.
func uniqueSpec(ref string, app App) image.Spec {
	GinkgoHelper()
	spec := app.Spec()
	spec.Labels = map[string]string{"repository": parseRef(ref).Context().Name()}
	return spec
}

// PushImage pushes any image to a Ref and returns its digest.
func (r ImageRegistry) PushImage(ref string, spec ImageSpec) string {
	GinkgoHelper()
	digest, err := image.Push(ref, spec, r.remote()...)
	Expect(err).NotTo(HaveOccurred())
	return digest
}

// DeleteManifest removes a digest from the repository of a Ref, with every tag that names it.
func (r ImageRegistry) DeleteManifest(ref, digest string) {
	GinkgoHelper()
	Expect(remote.Delete(parseRef(ref).Context().Digest(digest), r.remote()...)).To(Succeed())
}

// PullSecret builds a Secret with the registry's password, for Create.
func (r ImageRegistry) PullSecret(namespace, name string) *corev1.Secret {
	GinkgoHelper()
	config, err := json.Marshal(map[string]map[string]authn.AuthConfig{
		"auths": {r.Host: {Username: r.Username, Password: r.Password}},
	})
	Expect(err).NotTo(HaveOccurred())
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Type:       corev1.SecretTypeDockerConfigJson,
		Data:       map[string][]byte{corev1.DockerConfigJsonKey: config},
	}
}

func (r ImageRegistry) remote() []remote.Option {
	GinkgoHelper()
	options, err := r.Remote(background)
	Expect(err).NotTo(HaveOccurred())
	return options
}

func parseRef(ref string) name.Reference {
	GinkgoHelper()
	parsed, err := name.ParseReference(ref)
	Expect(err).NotTo(HaveOccurred())
	return parsed
}
