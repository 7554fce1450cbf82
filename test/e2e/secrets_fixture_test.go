package e2e_test

import (
	"context"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
	"shipkeeper.dev/shipkeeper/test/secretproviders"
)

// The CRDs come first, because the operator remembers for some seconds that a kind is not installed.
// The role that lets it delete Secrets is bound only in the namespaces that ask for it.
var _ = BeforeInstall(func(*InstallSettings) {
	Kubectl("apply", "--server-side", "--force-conflicts", "--filename", secretproviders.CRDs(RepoPath()),
		"--filename", RepoPath("config", "components", "secret-recreate", "role.yaml"))
})

// secretsFixture is a namespace with an External Secrets Operator of its own, whose store holds the password "stale".
type secretsFixture struct {
	namespace    string
	upstream     *corev1.Secret
	stopProvider func()
}

func newSecretsFixture() secretsFixture {
	GinkgoHelper()
	s := secretsFixture{namespace: NewNamespace()}
	s.upstream = Create(&corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: "upstream"},
		Data:       map[string][]byte{"password": []byte("stale"), "note": []byte("é\r\n")},
	})
	Apply(s.namespace, secretproviders.Store(s.namespace, RESTConfig))
	s.stopProvider = secretproviders.StartExternalSecrets(RepoPath(), Cluster.Kubeconfig(), s.namespace)
	s.waitUntilReady("secretstore/store")
	return s
}

func (s secretsFixture) waitUntilReady(object string) {
	GinkgoHelper()
	Kubectl("wait", "--namespace", s.namespace, "--for=condition=Ready", "--timeout", Patience.String(), object)
}

// sync applies an ExternalSecret and waits for its Secret.
func (s secretsFixture) sync(name, yaml string) {
	GinkgoHelper()
	Apply(s.namespace, yaml)
	s.waitUntilReady("externalsecret/" + name)
	// The provider can sync once more on seeing its own Secret, if its cache lacks the new status.
	var version string
	Eventually(func() bool {
		last := version
		version = s.secret(name).ResourceVersion
		return version == last
	}).MustPassRepeatedly(3).Should(BeTrueBecause("Secret %s should stop changing", name))
}

// rotate changes the password in the store. The provider's own next sync is an hour away.
func (s secretsFixture) rotate(password string) {
	GinkgoHelper()
	Change(s.upstream, func() { s.upstream.Data["password"] = []byte(password) })
}

func (s secretsFixture) allowRecreate() {
	GinkgoHelper()
	Kubectl("create", "rolebinding", "shipkeeper-secret-recreate", "--namespace", s.namespace,
		"--clusterrole=shipkeeper-secret-recreate", "--serviceaccount="+Operator.Namespace+":"+Operator.Name)
}

// deploy runs "app", which takes its password from the last of the Secrets, and waits until every pod has crashed on it.
func (s secretsFixture) deploy(replicas int32, secrets ...string) {
	GinkgoHelper()
	ref := Registry.Ref(s.namespace, "app:1")
	Registry.Push(ref, App{Build: "1", Script: `[ "$password" = fresh ] || exit 7` + "\n" + IdleScript})
	deployment := Deployment(s.namespace, "app", ref, replicas)
	container := &deployment.Spec.Template.Spec.Containers[0]
	for _, name := range secrets {
		container.EnvFrom = append(container.EnvFrom, corev1.EnvFromSource{
			SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}},
		})
	}
	Create(deployment)
	Eventually(func() int {
		return len(slices.DeleteFunc(Pods(s.namespace, "app"), func(pod corev1.Pod) bool {
			return len(pod.Status.ContainerStatuses) == 0 || pod.Status.ContainerStatuses[0].RestartCount == 0
		}))
	}).Should(BeEquivalentTo(replicas), "pods that have crashed")
}

// policy creates a CrashLoopPolicy. Each of spec is a further line of its spec.
func (s secretsFixture) policy(spec ...string) PolicyRef {
	GinkgoHelper()
	Apply(s.namespace, `
apiVersion: shipkeeper.dev/v1alpha1
kind: CrashLoopPolicy
metadata: {name: renew}
spec:
  restartThreshold: 1
  placement: Anywhere
  `+strings.Join(spec, "\n  "))
	return Policy(v1alpha1.KindCrashLoopPolicy, s.namespace, "renew")
}

// secret returns nil if there is none.
func (s secretsFixture) secret(name string) *corev1.Secret {
	GinkgoHelper()
	secret := &corev1.Secret{}
	err := K8s.Get(context.Background(), client.ObjectKey{Namespace: s.namespace, Name: name}, secret)
	if apierrors.IsNotFound(err) {
		return nil
	}
	Expect(err).NotTo(HaveOccurred())
	return secret
}

func (s secretsFixture) events() []string { return EventsOf(s.namespace, "app") }
