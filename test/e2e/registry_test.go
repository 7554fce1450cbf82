package e2e_test

import (
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

// registryWatch follows the tag "dev" of everything in a namespace.
func registryWatch(namespace string, interval v1alpha1.Duration) PolicyRef {
	GinkgoHelper()
	return PolicyOf(Create(&v1alpha1.ImageWatch{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "dev"},
		Spec:       v1alpha1.ImageWatchSpec{Images: []v1alpha1.ImageRule{{Tags: v1alpha1.Patterns{"dev"}}}, Interval: interval, MaxConcurrent: 5},
	}))
}

func registryWaitForError(watch PolicyRef, name, cause string) {
	GinkgoHelper()
	Eventually(watch.Target).WithArguments(name).
		Should(And(HaveField("State", v1alpha1.StateRegistryError), HaveField("Message", ContainSubstring(cause))))
}

// registryFront starts a proxy for the shared registry, and lets fail answer while failing is set.
func registryFront(failing *atomic.Bool, fail http.HandlerFunc) string {
	GinkgoHelper()
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: Registry.Host})
	return Listen(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if failing.Load() {
			fail(w, r)
		} else {
			proxy.ServeHTTP(w, r)
		}
	}))
}

// registryFootprint returns a text that changes when a Deployment is patched, or one of its pods is replaced or restarted.
func registryFootprint(namespace, name string) string {
	GinkgoHelper()
	return Kubectl("get", "deployment", name, "-n", namespace, "-o=jsonpath={.metadata.generation}") + " " +
		Kubectl("get", "pods", "-n", namespace, "-l", "app="+name, "-o=jsonpath={.items[*].metadata.uid} {..restartCount}")
}

var _ = Describe("Registries", Label("registry"), func() {
	It("are reached over a private CA with the pod's or the ServiceAccount's pull secret, also after rotation, and by nobody else", func(ctx SpecContext) {
		namespace, outside := NewNamespace(), NewNamespace()
		private := StartRegistry(RegistryOptions{TLS: true, Username: "shop", Password: "first"})
		ref := private.Ref(namespace, "app:dev")
		private.Push(ref, App{Build: "1"})
		secret := Create(private.PullSecret(namespace, "pull"))
		Expect(string(secret.Data[corev1.DockerConfigJsonKey])).To(MatchRegexp(`"auths":\{"[0-9.]+:[0-9]+"`), "the key has a port")
		pull := []corev1.LocalObjectReference{{Name: secret.Name}}
		Create(&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "puller"}, ImagePullSecrets: pull})

		byPod, byAccount, stranger := Deployment(namespace, "pod", ref, 1), Deployment(namespace, "account", ref, 1), Deployment(outside, "stranger", ref, 1)
		byPod.Spec.Template.Spec.ImagePullSecrets = pull
		byAccount.Spec.Template.Spec.ServiceAccountName = "puller"
		// It names the same Secret, which its own namespace lacks.
		stranger.Spec.Template.Spec.ImagePullSecrets = pull
		Create(byPod)
		Create(byAccount)
		Create(stranger)
		watch, strangers := registryWatch(namespace, "5s"), registryWatch(outside, "5s")
		bothRun := func(build string) {
			GinkgoHelper()
			for _, name := range []string{"pod", "account"} {
				WaitForBuild(namespace, name, build)
				watch.WaitForState(name, v1alpha1.StateCurrent)
			}
		}
		bothRun("1")

		By("delivering a push")
		digest := private.Push(ref, App{Build: "2"})
		bothRun("2")

		By("showing the other namespace nothing about the push")
		strangers.Check()
		registryWaitForError(strangers, "stranger", "denied access")
		Expect(Kubectl("get", "imagewatches,workloadrecords,deployments,replicasets,events", "-n", outside, "-o=yaml")).
			NotTo(ContainSubstring(strings.TrimPrefix(digest, "sha256:")[:12]))
		Expect(Reload(stranger).Generation).To(BeEquivalentTo(1))

		By("rotating the password")
		private.Stop()
		private.Password = "second"
		Expect(private.Start(ctx)).To(Succeed())
		private.Push(ref, App{Build: "3"})
		registryWaitForError(watch, "pod", "renew the pull secret")
		Change(secret, func() { secret.Data = private.PullSecret(namespace, "pull").Data })
		bothRun("3")
	})

	It("restart nothing and delay no other registry while down, slow, rate limiting or without the tag", func(ctx SpecContext) {
		namespace, down := NewNamespace(), StartRegistry(RegistryOptions{})
		var failing atomic.Bool
		hosts := map[string]string{
			"down": down.Host, "lost": Registry.Host, "healthy": Registry.Host,
			"slow": registryFront(&failing, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }),
			"limited": registryFront(&failing, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Retry-After", "5")
				http.Error(w, "the server's own words", http.StatusTooManyRequests)
			}),
		}
		causes := map[string]string{"down": "connection refused", "slow": "did not answer in time", "limited": "HTTP 429", "lost": "does not have"}
		push := func(name, build string) string {
			behind := Registry
			if name == "down" {
				behind = down
			}
			return behind.Push(behind.Ref(namespace, name+":dev"), App{Build: build})
		}
		digests, before := map[string]string{}, map[string]string{}
		for name, host := range hosts {
			digests[name] = push(name, "1")
			Create(Deployment(namespace, name, host+"/"+namespace+"/"+name+":dev", 1))
		}
		watch := registryWatch(namespace, "5s")
		for name := range hosts {
			WaitForBuild(namespace, name, "1")
			watch.WaitForState(name, v1alpha1.StateCurrent)
			before[name] = registryFootprint(namespace, name)
		}

		By("naming each cause, and delivering from the healthy registry meanwhile")
		failing.Store(true)
		down.Stop()
		Registry.DeleteManifest(Registry.Ref(namespace, "lost"), digests["lost"])
		push("healthy", "2")
		WaitForBuild(namespace, "healthy", "2")
		for name, cause := range causes {
			registryWaitForError(watch, name, cause)
			Expect(watch.Target(name).Message).To(And(ContainSubstring(hosts[name]), Not(ContainSubstring("own words"))))
		}
		watch.WaitForCondition(v1alpha1.ConditionRegistriesReachable, metav1.ConditionFalse)
		watch.WaitForReady()
		for name := range causes {
			Expect(registryFootprint(namespace, name)).To(Equal(before[name]), name)
		}

		By("carrying on once they are back")
		failing.Store(false)
		Expect(down.Start(ctx)).To(Succeed())
		push("lost", "1")
		push("limited", "2")
		watch.Check()
		WaitForBuild(namespace, "limited", "2")
		for _, name := range []string{"down", "slow", "lost"} {
			watch.WaitForState(name, v1alpha1.StateCurrent)
			Expect(registryFootprint(namespace, name)).To(Equal(before[name]), name)
		}
		watch.WaitForCondition(v1alpha1.ConditionRegistriesReachable, metav1.ConditionTrue)
	})

	It("trigger an early check by notifying the receiver", func() {
		namespace := NewNamespace()
		service := Reload(&corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: OperatorNamespace, Name: "shipkeeper-receiver"}})
		notifying := StartRegistry(RegistryOptions{
			NotifyURL:     "http://" + service.Spec.ClusterIP + "/push",
			NotifyHeaders: map[string]string{"Authorization": "Bearer " + registryReceiverToken},
		})
		registries := map[string]ImageRegistry{"notifying": notifying, "silent": Registry}
		push := func(name, build string) string {
			ref := registries[name].Ref(namespace, name+":dev")
			registries[name].Push(ref, App{Build: build})
			return ref
		}
		for name := range registries {
			Create(Deployment(namespace, name, push(name, "1"), 1))
		}
		for name := range registries {
			WaitForBuild(namespace, name, "1")
		}
		watch := registryWatch(namespace, "1h")
		for name := range registries {
			watch.WaitForState(name, v1alpha1.StateCurrent)
		}

		// The registry that sends no notification shows that nothing but the notification caused the check.
		before := registryFootprint(namespace, "silent")
		push("silent", "2")
		push("notifying", "2")
		WaitForBuild(namespace, "notifying", "2")
		Expect(registryFootprint(namespace, "silent")).To(Equal(before))
	})
})
