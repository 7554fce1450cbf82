package secretsync_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"shipkeeper.dev/shipkeeper/internal/secretsync"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

// driverCreates does what the driver does for a pod that mounts the class. Before version 1.6 it never overwrites.
func driverCreates(password string) {
	GinkgoHelper()
	created := newSecret("db", password)
	created.Labels["secrets-store.csi.k8s.io/managed"] = "true"
	Expect(server.Client.Create(ctx, created)).To(Succeed())
}

func (r *renewal) mounting() *renewal {
	r.Pod.Spec.Volumes = []corev1.Volume{{Name: "secrets", VolumeSource: corev1.VolumeSource{CSI: &corev1.CSIVolumeSource{
		Driver: "secrets-store.csi.k8s.io", VolumeAttributes: map[string]string{"secretProviderClass": "vault"},
	}}}}
	return r
}

var _ = Describe("With the Secrets Store CSI driver's CRDs", func() {
	var podStatus *unstructured.Unstructured

	BeforeEach(func() {
		create(`
apiVersion: secrets-store.csi.x-k8s.io/v1
kind: SecretProviderClass
metadata: {name: vault}
spec:
  provider: vault
  secretObjects: [{secretName: db, type: Opaque, labels: {refreshable: "true"}, data: [{objectName: db, key: password}]}]`)
		podStatus = create(`
apiVersion: secrets-store.csi.x-k8s.io/v1
kind: SecretProviderClassPodStatus
metadata: {name: app-` + namespace + `-vault}
status: {mounted: true, podName: app, secretProviderClassName: vault}`)
		driverCreates("stale")
	})

	It("a refresh is left to the new pod", func() {
		Expect(refreshing("db").mounting().step().SecretRenewal).
			To(And(HaveField("Done", true), HaveField("Message", ContainSubstring("fetched again for the new pod"))))
		Expect(operator.written()).To(BeEmpty())
	})

	It("the Secret that version 1.6 writes from each pod in turn does not count as a person's fix", func() {
		pod := refreshing("db").mounting().Pod
		fingerprints, err := operator.Fingerprint(ctx, pod)
		Expect(err).NotTo(HaveOccurred())
		for _, files := range []string{"fresh", "stale", "fresh"} {
			rewritten := newSecret("db", files)
			rewritten.Labels["secrets-store.csi.k8s.io/managed"] = "true"
			write(rewritten)
			var changed []string
			changed, fingerprints, err = operator.Changed(ctx, pod, fingerprints)
			Expect(err).NotTo(HaveOccurred())
			Expect(changed).To(BeEmpty())
		}
	})

	It("the pod is replaced while the Secret is gone, and the backup goes once the driver has written it", func() {
		operator.runBackupLoop()
		Expect(doingBoth("db").mounting().finish().reasons).To(ConsistOf(secretsync.ReasonDeleted))
		Expect(secret("db")).To(BeNil())
		Expect(backup()).NotTo(BeNil())

		driverCreates("fresh")
		Eventually(backup).Should(BeNil())
		Expect(password("db")).To(Equal("fresh"))
	})

	It("the Secret comes back if no new pod starts, also after a restart", func() {
		recreating("db").mounting().finish()
		passTimeout()
		newProcess(apiserver.OperatorUser).runBackupLoop()
		Eventually(password).WithArguments("db").Should(Equal("stale"))
		Eventually(backup).Should(BeNil())
	})

	It("a Secret is not deleted for a pod that does not mount its class", func() {
		Expect(recreating("db").finish().Message).To(ContainSubstring("no known provider writes it"))
		Expect(operator.written()).To(BeEmpty())
	})

	DescribeTable("a Secret is not deleted if", func(change func(), why string) {
		change()
		Expect(recreating("db").mounting().finish().Message).To(Equal("Secret db not recreated: SecretProviderClass vault " + why))
		Expect(operator.written()).To(BeEmpty())
	},
		Entry("the driver has not served the pod", func() { Expect(server.Client.Delete(ctx, podStatus)).To(Succeed()) }, "is not mounted in the pod"),
		Entry("a person made it", func() { write(newSecret("db", "mine")) }, "does not own it"),
		Entry("a person added a key", func() { patch(secret("db"), `{"stringData": {"extra": "x"}}`) }, "would not write its key extra"),
	)
})
