package kubeclient

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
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

	packer := newPacker[corev1.Pod](corev1.SchemeGroupVersion.WithKind("Pod"))

	It("shares its memory with a sibling that differs only in its name, node and times", func() {
		running := func(image, name string, started int64) *packed {
			pod, at := newPod(image), metav1.Unix(started, 0)
			pod.Name, pod.UID, pod.ResourceVersion, pod.CreationTimestamp, pod.Spec.NodeName = name, types.UID(name), name, at, name
			pod.Status = corev1.PodStatus{
				StartTime: &at, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, LastTransitionTime: at}},
				ContainerStatuses: []corev1.ContainerStatus{{State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: at}}}},
			}
			return packer.pack(pod)
		}
		first, sibling, other := running("a", "first", 1), running("a", "sibling", 2), running("b", "other", 3)
		Expect(sibling.rest).To(BeIdenticalTo(first.rest))
		Expect(other.rest).NotTo(BeIdenticalTo(first.rest))
		pods := []*corev1.Pod{packer.unpack(first), packer.unpack(sibling)}
		Expect([]int64{pods[0].Status.StartTime.Unix(), pods[1].Status.StartTime.Unix()}).To(Equal([]int64{1, 2}))
		Expect(first.equals(running("a", "first", 1))).To(BeTrue())
		Expect(first.equals(running("a", "first", 2))).To(BeFalse())
	})

	It("comes out of its packed form as the API server sent it, but for what trimming drops", func() {
		filler := randfill.NewWithSeed(1).NilChance(0.1).NumElements(1, 2)
		for range 50 {
			filled, pod := &corev1.Pod{}, &corev1.Pod{}
			filler.Fill(filled)
			filled.Status.Conditions = append(filled.Status.Conditions, corev1.PodCondition{Type: corev1.PodReady})
			sent, err := filled.Marshal()
			Expect(err).NotTo(HaveOccurred())
			Expect(pod.Unmarshal(sent)).To(Succeed())
			pod.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}
			kube.TrimPod(pod)
			given := pod.DeepCopy()
			Expect(packer.unpack(packer.pack(given))).To(BeComparableTo(pod))
			Expect(given).To(Equal(pod))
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
