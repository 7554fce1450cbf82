package e2e_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

var _ = Describe("Registries", Label("registry"), func() {
	It("accept a check with exactly the pull secrets that work for the kubelet", func() {
		namespace := NewNamespace()
		private := StartRegistry(RegistryOptions{TLS: true, Username: "shop", Password: "secret"})
		for name, auths := range map[string]string{
			"good":      fmt.Sprintf(`%q:{"username":"shop","password":"secret"}`, private.Host),
			"tokens":    fmt.Sprintf(`%q:{"username":"shop","password":"secret","identitytoken":"old","registrytoken":"old"}`, private.Host),
			"elsewhere": `"other.example":{"username":"shop","password":"secret"}`,
			"malformed": `"other.example":{"auth":"!"}`,
		} {
			Create(&corev1.Secret{
				ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Type: corev1.SecretTypeDockerConfigJson,
				StringData: map[string]string{corev1.DockerConfigJsonKey: `{"auths":{` + auths + `}}`},
			})
		}
		Create(&corev1.ServiceAccount{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "puller"}, ImagePullSecrets: []corev1.LocalObjectReference{{Name: "good"}},
		})
		cases := map[string]struct {
			secrets []corev1.LocalObjectReference
			// denial is what status says, and waiting is a pattern for the reason that the kubelet gives.
			denial, waiting string
		}{
			"tokens":    {secrets: []corev1.LocalObjectReference{{Name: "tokens"}}},
			"own":       {secrets: []corev1.LocalObjectReference{{Name: "elsewhere"}}, denial: "gets none from its ServiceAccount", waiting: "ImagePull"},
			"malformed": {secrets: []corev1.LocalObjectReference{{Name: "good"}, {Name: "malformed"}}, denial: "cannot be decoded", waiting: "base64|ImagePull"},
		}
		for name, c := range cases {
			ref := private.Ref(namespace, name+":dev")
			private.Push(ref, App{Build: "1"})
			deployment := Deployment(namespace, name, ref, 1)
			deployment.Spec.Template.Spec.ServiceAccountName, deployment.Spec.Template.Spec.ImagePullSecrets = "puller", c.secrets
			Create(deployment)
		}
		watch := registryWatch(namespace, "1h")
		for name, c := range cases {
			if c.denial == "" {
				WaitForBuild(namespace, name, "1")
				watch.WaitForState(name, v1alpha1.StateCurrent)
				continue
			}
			Eventually(Pods).WithArguments(namespace, name).Should(ConsistOf(HaveField("Status.ContainerStatuses",
				ConsistOf(HaveField("State.Waiting", And(Not(BeNil()), HaveField("Reason", MatchRegexp(c.waiting))))))), name)
			registryWaitForError(watch, name, c.denial)
		}
	})
})
