package kubeclient

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/randfill"

	"shipkeeper.dev/shipkeeper/internal/kube"
)

func TestKube(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "The caches")
}

var _ = Describe("A cached pod", func() {
	newPod := func(image string) *corev1.Pod {
		return &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{
				Annotations:     map[string]string{"shipkeeper.dev/ignore": "true", "other": "dropped"},
				OwnerReferences: []metav1.OwnerReference{{UID: "owner", Controller: new(true)}},
			},
			Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: image, Env: []corev1.EnvVar{{Name: "PASSWORD"}}}}},
		}
	}

	It("keeps only the fields in use, however often it is trimmed", func() {
		pod := newPod("a")
		for range 2 {
			kube.TrimPod(pod)
			Expect(pod.Annotations).To(Equal(map[string]string{"shipkeeper.dev/ignore": "true"}))
			Expect(pod.Spec.Containers).To(Equal([]corev1.Container{{Name: "app", Image: "a"}}))
		}
	})

	It("shares its containers with a sibling only if they are equal", func() {
		packer := newPodPacker()
		held := []packed[*corev1.Pod]{packer.pack(newPod("a")), packer.pack(newPod("a")), packer.pack(newPod("b"))}
		first, same, other := held[0].unpack(), held[1].unpack(), held[2].unpack()
		Expect(&same.Spec.Containers[0]).To(BeIdenticalTo(&first.Spec.Containers[0]))
		Expect([]string{same.Spec.Containers[0].Image, other.Spec.Containers[0].Image}).To(Equal([]string{"a", "b"}))
	})

	It("comes out of its packed form with every field that trimming keeps", func() {
		packer, filler := newPodPacker(), randfill.NewWithSeed(1).NilChance(0.1).NumElements(1, 2)
		for range 50 {
			pod := &corev1.Pod{}
			filler.Fill(pod)
			pod.TypeMeta, pod.OwnerReferences = metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, newPod("").OwnerReferences
			pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: corev1.PodReady})
			kube.TrimPod(pod)
			Expect(packer.pack(pod.DeepCopy()).unpack()).To(Equal(pod))
		}
	})
})

var _ = Describe("The operator's own write", func() {
	at := func(version string) *corev1.Node {
		return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "a", UID: "a", ResourceVersion: version}}
	}

	It("is seen until the watch has caught up with it, and not after", func() {
		var o overlay[*corev1.Node]
		o.put(at("10"), false)
		o.observe(at("9"), false)
		Expect(o.snapshot()).To(HaveKey("a"))
		o.observe(at("10"), false)
		Expect(o.snapshot()).To(BeEmpty())
	})

	It("does not bring back an object whose deletion the watch has delivered", func() {
		var o overlay[*corev1.Node]
		o.observe(at("11"), true)
		o.put(at("10"), false)
		Expect(o.snapshot()).To(BeEmpty())
	})
})
