package plan

import (
	"encoding/json"
	"fmt"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

const written = repository + ":dev"

var (
	pinned      = written + "@" + digestFor("B")
	damagedPins = map[string]string{
		"no JSON":            "{",
		"empty":              "",
		"null":               "null",
		"a list":             `["` + pinned + `"]`,
		"no digest":          pinOf(written, written),
		"no tag":             pinOf(written, repository+"@"+digestFor("B")),
		"half a digest":      pinOf(written, written+"@sha256:abc"),
		"another repository": pinOf(written, "registry.example/other/app:dev@"+digestFor("B")),
		"another registry":   pinOf(written, "other.example/shop/app:dev@"+digestFor("B")),
		"an author's digest": pinOf(written+"@"+digestFor("A"), pinned),
	}
)

func pinOf(image, build string) string { return encode(map[string]string{image: build}) }

func podWith(annotations map[string]string, image string) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Annotations: annotations},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: image}}},
	}
}

func following(rules ...v1alpha1.ImageRule) Policies {
	return Policies{policy.NewEntry(&policy.Scope{}, &v1alpha1.ImageWatch{Spec: v1alpha1.ImageWatchSpec{Images: rules}}, Compile)}
}

var _ = Describe("a pin", func() {
	DescribeTable("at admission", func(image, pin string, rule v1alpha1.ImageRule, want string) {
		pod := podWith(map[string]string{v1alpha1.ImagesAnnotation: pin}, image)
		for range 2 {
			Expect(Admit(pod, workload.New(pod), following(rule), nil)).To(Succeed())
			Expect(pod.Spec.Containers[0].Image).To(Equal(want))
		}
	},
		Entry("sets the image", written, pinOf(written, pinned), v1alpha1.ImageRule{}, pinned),
		Entry("knows a short name", "redis", pinOf("redis", "redis:latest@"+digestFor("B")), v1alpha1.ImageRule{Repository: "redis"}, "redis:latest@"+digestFor("B")),
		Entry("leaves another tag", repository+":stable", pinOf(written, pinned), v1alpha1.ImageRule{}, repository+":stable"),
		Entry("leaves an author's digest", written+"@"+digestFor("A"), pinOf(written, pinned), v1alpha1.ImageRule{}, written+"@"+digestFor("A")),
		Entry("does not count once no rule matches", written, pinOf(written, pinned), v1alpha1.ImageRule{Repository: "redis"}, written),
		Entry("stays under a stalled policy", "redis:7", pinOf("redis:7", "redis:8@"+digestFor("B")), v1alpha1.ImageRule{Semver: "what"}, "redis:8@"+digestFor("B")),
	)

	for name, pin := range damagedPins {
		It("is damaged, and changes no pod, if it is or has "+name, func() {
			pod := podWith(map[string]string{v1alpha1.ImagesAnnotation: pin}, written)
			Expect(Admit(pod, workload.New(pod), following(v1alpha1.ImageRule{}), nil)).To(MatchError(ContainSubstring("is damaged")))
			Expect(pod.Spec.Containers[0].Image).To(Equal(written))
		})
	}

	It("is damaged, and changes no pod, if its label holds no digest", func() {
		pod := podWith(nil, written)
		pod.Labels = map[string]string{pinLabel(written): "latest"}
		Expect(Admit(pod, workload.New(pod), following(v1alpha1.ImageRule{}), nil)).To(MatchError(ContainSubstring(pinLabel(written) + " is damaged")))
		Expect(pod.Spec.Containers[0].Image).To(Equal(written))
	})

	It("moves between the annotation and the image field with writeTo, and leaves no trace when taken back", func() {
		template := &corev1.PodTemplateSpec{Spec: podWith(nil, written).Spec}
		write := func(writeTo v1alpha1.WriteTo, build, stamp string) {
			(&templateEdit{changes: []v1alpha1.ImageChange{{Image: written, To: build}}, writeTo: writeTo, annotation: "at", stamp: stamp}).Apply(template)
		}
		write(v1alpha1.WriteToPods, pinned, "1")
		write(v1alpha1.WriteToTemplate, pinned, "2")
		Expect(template.Spec.Containers[0].Image).To(Equal(pinned))
		Expect(template.Annotations).NotTo(HaveKey(v1alpha1.ImagesAnnotation))
		write(v1alpha1.WriteToPods, pinned, "3")
		Expect(template.Annotations).To(Equal(map[string]string{"at": "3", v1alpha1.ImagesAnnotation: pinOf(written, pinned)}))
		write(v1alpha1.WriteToPods, "", "")
		Expect(template.Annotations).To(BeEmpty())
		Expect(template.Spec.Containers[0].Image).To(Equal(written))
	})

	It("does not grow without end as the author changes tags", func() {
		template := &corev1.PodTemplateSpec{Spec: podWith(nil, written).Spec}
		for i := range 100 {
			image := fmt.Sprint(written, i)
			template.Spec.Containers[0].Image = image
			(&templateEdit{changes: []v1alpha1.ImageChange{{Image: image, To: image + "@" + digestFor("B"), ToLabels: v1alpha1.PinLabelsToo}}, annotation: "at"}).Apply(template)
			p, err := parsePins(&template.ObjectMeta)
			Expect(err).NotTo(HaveOccurred())
			Expect(p.byImage).To(HaveKey(image))
			Expect(len(p.byImage)).To(BeNumerically("<=", maxSparePins))
			Expect(pinInLabels(template.Labels, image)).To(Equal(p.byImage[image]))
			Expect(len(template.Labels)).To(BeNumerically("<=", maxSparePins))
		}
	})
})

// FuzzAdmission shows that no annotation and no record takes a pod out of its image's repository.
func FuzzAdmission(f *testing.F) {
	record := func(build string) string {
		return fmt.Sprintf(`{"images":[{"image":%q,"target":%q,"good":%q,"hold":{"state":"RolledBack"},"pruned":[{"build":%q}]}]}`, written, pinned, build, pinned)
	}
	for _, pin := range damagedPins {
		f.Add(pin, "{}", "{}")
		f.Add("{}", pin, pin)
	}
	f.Add(pinOf(written, pinned), encode(map[string]rewrite{"app": {From: written, To: pinned}}), record(pinned))
	f.Add("{}", "{}", record("other.example/app:dev@"+digestFor("A")))
	policies := following(v1alpha1.ImageRule{})
	f.Fuzz(func(t *testing.T, pin, rewritten, saved string) {
		g := NewWithT(t)
		var stored *v1alpha1.ImageRecord
		if json.Unmarshal([]byte(saved), &stored) != nil {
			stored = nil
		}
		for _, image := range []string{written, pinned} {
			pod := podWith(map[string]string{v1alpha1.ImagesAnnotation: pin, v1alpha1.RewrittenAnnotation: rewritten}, image)
			if err := Admit(pod, workload.New(pod), policies, stored); err != nil {
				g.Expect(pod.Spec.Containers[0].Image).To(Equal(image))
			}
			result, err := imageinfo.ParseImage(pod.Spec.Containers[0].Image)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(result.Repository()).To(Equal(repository))
		}
	})
}
