package secretsync_test

import (
	"errors"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

var _ = Describe("Changed", func() {
	var (
		vault        staticSecret
		pod          *corev1.Pod
		fingerprints v1alpha1.Fingerprints
	)
	changed := func() (names []string) {
		GinkgoHelper()
		var err error
		names, fingerprints, err = operator.Changed(ctx, pod, fingerprints)
		Expect(err).NotTo(HaveOccurred())
		return names
	}

	BeforeEach(func() {
		vault, pod = newStaticSecret(), podUsing("db")
		pod.Spec.Containers[0].EnvFrom = append(pod.Spec.Containers[0].EnvFrom, corev1.EnvFromSource{
			ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: "db"}},
		})
		var err error
		fingerprints, err = operator.Fingerprint(ctx, pod)
		Expect(err).NotTo(HaveOccurred())
	})

	It("names new data once, ignores metadata, and writes nothing", func() {
		patch(secret("db"), `{"metadata": {"annotations": {"note": "x"}}}`)
		Expect(changed()).To(BeEmpty())
		vault.sync("fixed")
		settings := create(`{apiVersion: v1, kind: ConfigMap, metadata: {name: db}, data: {host: a}}`)
		Expect(changed()).To(ConsistOf("Secret db", "ConfigMap db"))
		Expect(changed()).To(BeEmpty())
		patch(settings, `{"binaryData": {"blob": "AA=="}}`)
		Expect(changed()).To(ConsistOf("ConfigMap db"))
		Expect(operator.written()).To(BeEmpty())
	})

	It("counts a Secret that a person replaces once, when it is back", func() {
		Expect(server.Client.Delete(ctx, secret("db"))).To(Succeed())
		Expect(changed()).To(BeEmpty())
		write(newSecret("db", "fixed"))
		Expect(changed()).To(ConsistOf("Secret db"))
	})

	DescribeTable("ignores a renewal for any workload, but not the fix after it",
		func(start func(...string) *renewal, waiting v1alpha1.SecretPhase, providerWrites, checksMeanwhile bool) {
			r := start("db").reach(waiting)
			if checksMeanwhile {
				Expect(changed()).To(BeEmpty())
			}
			if providerWrites {
				vault.sync("renewed")
			} else {
				passTimeout()
			}
			r.finish()
			Expect(changed()).To(BeEmpty())
			vault.sync("fixed")
			Expect(changed()).To(ConsistOf("Secret db"))
		},
		Entry("a refresh", refreshing, v1alpha1.SecretRefreshing, true, false),
		Entry("a refresh, seen half-way", refreshing, v1alpha1.SecretRefreshing, true, true),
		Entry("a recreate", recreating, v1alpha1.SecretRecreating, true, false),
		Entry("a recreate, seen half-way", recreating, v1alpha1.SecretRecreating, true, true),
		Entry("a restore", recreating, v1alpha1.SecretRecreating, false, false),
		Entry("a restore, seen half-way", recreating, v1alpha1.SecretRecreating, false, true),
	)

	It("sees a person's fix while a provider's API is down", func() {
		r := refreshing("db").reach(v1alpha1.SecretRefreshing)
		vault.sync("renewed")
		r.finish()
		Expect(changed()).To(BeEmpty())

		operator.intercept = func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			if strings.HasSuffix(request.URL.Path, "/externalsecrets") {
				return nil, errors.New("the conversion webhook is down")
			}
			return next.RoundTrip(request)
		}
		write(newSecret("db", "fixed"))
		Expect(changed()).To(ConsistOf("Secret db"))
	})
})
