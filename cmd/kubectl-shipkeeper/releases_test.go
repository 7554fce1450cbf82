package main_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/record"
)

// createImageRecord stores what the operator would about a Deployment's images.
func createImageRecord(d *appsv1.Deployment, images v1alpha1.ImageRecord) {
	GinkgoHelper()
	server.Create(&v1alpha1.WorkloadRecord{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: d.Namespace, Name: record.Name("Deployment", d.Name, d.UID),
			OwnerReferences: []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "Deployment", Name: d.Name, UID: d.UID}},
		},
		Spec: v1alpha1.WorkloadRecordSpec{Format: v1alpha1.RecordFormat, Images: &images},
	})
}

var _ = Describe("The commands for releases", func() {
	// The address guard refuses this registry before any request is made.
	const app = "127.0.0.1:1/app"
	var ns, in string
	digest := func(digits string) string { return "sha256:" + digits + strings.Repeat("0", 64-len(digits)) }
	build := func(tag, digits string) string { return app + ":" + tag + "@" + digest(digits) }
	follow := func(name string, image v1alpha1.FollowedImage, rollout *v1alpha1.ImageRollout) *appsv1.Deployment {
		d := deployment(ns, name)
		server.Create(d)
		image.Since = metav1.Now()
		createImageRecord(d, v1alpha1.ImageRecord{Images: []v1alpha1.FollowedImage{image}, Rollout: rollout})
		return d
	}
	running := func(tag, digits string) v1alpha1.FollowedImage {
		return v1alpha1.FollowedImage{Image: app + ":" + tag, Target: build(tag, digits), Good: build(tag, digits)}
	}
	BeforeEach(func() {
		ns = server.NewNamespace()
		in = " -n " + ns
	})

	It("approve and hold write one annotation, and refuse a digest that is short, unknown or ambiguous", func() {
		image := running("dev", "a")
		image.Earlier = []string{build("dev", "e"), build("dev", "f")}
		for _, digits := range []string{"a", "b", "cccccccccccc1", "cccccccccccc2"} {
			image.Candidates = append(image.Candidates, v1alpha1.Candidate{Build: build("dev", digits), Since: metav1.Now()})
		}
		api := follow("api", image, nil)
		apply(policy("ImageWatch", ns, "follow", "images: [{}], approval: Required"))
		annotation := func(key string) string {
			stored := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: api.Name}}
			server.Reload(stored)
			return stored.Annotations[key]
		}

		_, writes := recordRequests(func(flags string) {
			for arguments, cause := range map[string]string{
				"approve imagewatch/follow":              "and then a digest",
				"approve imagewatch/follow dev":          "is not a digest",
				"approve imagewatch/follow sha256:b0":    "at least its first 12 digits",
				"approve imagewatch/follow dddddddddddd": "no build that waits",
				"approve imagewatch/follow cccccccccccc": "several digests",
				"approve imagewatch/other b00000000000":  "not found",
				"hold deploy/api --at b00000000000":      "is not among the last builds",
				"hold deploy/api --at=":                  "is not a digest",
				"hold imagewatch/follow":                 "is not a workload",
			} {
				Expect(shipkeeper(arguments + in + flags)).To(failWith(cause))
			}
			Expect(shipkeeper("approve imagewatch/follow b00000000000" + in + flags)).To(exit(0, "Approved "+digest("b")))
			Expect(shipkeeper("hold deploy/api" + in + flags)).To(exit(0))
		})
		Expect(writes).To(HaveExactElements(HaveSuffix("/imagewatches/follow"), HaveSuffix("/deployments/api")))
		Expect(annotation(v1alpha1.HoldAnnotation)).To(Equal("true"))

		Expect(shipkeeper("approve deploy/api " + build("dev", "b") + in)).To(exit(0))
		Expect(shipkeeper("approve deploy api " + digest("d") + in)).To(And(exit(0), haveStderr("No workload waits for this digest")))
		Expect(annotation(v1alpha1.ApprovedAnnotation)).To(Equal(digest("b") + "," + digest("d")))

		for _, command := range []string{"hold deploy/api --at e00000000000", "hold deploy/api --at F00000000000", "hold deploy/api"} {
			Expect(shipkeeper(command + in)).To(exit(0))
		}
		Expect(annotation(v1alpha1.HoldAnnotation)).To(Equal(digest("f")))
		Expect(shipkeeper("unhold deploy/api" + in)).To(exit(0))
		Expect(annotation(v1alpha1.HoldAnnotation)).To(BeEmpty())
	})

	It("images and export work with view, and take a rollout that is not verified for no running build", func() {
		image := running("dev", "a")
		image.Pin, image.Target = build("dev", "b"), build("dev", "b")
		follow("api", image, &v1alpha1.ImageRollout{
			Policy: ns + "/follow", Phase: v1alpha1.RolloutDelivering, Since: metav1.Now(), Changes: []v1alpha1.ImageChange{{Image: image.Image, To: image.Pin}},
		})
		// No controller aggregates roles here, so this is what view has for the kinds concerned.
		Expect(kubectl("create role view --verb=get,list,watch --resource=pods,deployments,replicasets,statefulsets,daemonsets,jobs,cronjobs" + in)).To(exit(0))
		Expect(kubectl("create rolebinding view --role=view --user=viewer" + in)).To(exit(0))
		Expect(kubectl("create rolebinding shipkeeper --clusterrole=shipkeeper-view --user=viewer" + in)).To(exit(0))
		Eventually(shipkeeper).WithArguments("images --as=viewer" + in).Should(And(haveStderr("The version of 2 builds is not known"),
			exit(0, `Deployment \S+/api +Running +\S+ +dev +sha256:a00000000000 +\? +\?`, `Deployment \S+/api +Updating +\S+ +dev +sha256:b00000000000`)))
		Expect(shipkeeper("export --as=viewer" + in).Out).To(MatchYAML(`images: [{name: "` + app + `", newTag: dev, digest: "` + digest("a") + `"}]`))
		Expect(shipkeeper("export --as=stranger" + in)).To(And(failWith("nothing is exported"), HaveField("Out", BeEmpty())))
	})

	It("export tells tags apart, and refuses to guess between two builds of one", func() {
		Expect(shipkeeper("export" + in)).To(failWith("no ImageWatch follows an image"))
		follow("api", running("dev", "a"), nil)
		follow("worker", running("stable", "b"), nil)
		Expect(shipkeeper("export" + in)).To(exit(0, `  name: `+app+`:dev`, `  name: `+app+`:stable`))
		follow("late", running("dev", "c"), nil)
		Expect(shipkeeper("export" + in)).To(And(failWith("export each workload by name"), HaveField("Out", BeEmpty())))
		Expect(shipkeeper("export deploy/late" + in)).To(exit(0, `- digest: `+digest("c")))

		follow("damaged", v1alpha1.FollowedImage{Image: app + ":dev", Target: "registry.example/other:dev@" + digest("a")}, nil)
		Expect(shipkeeper("images" + in)).To(And(exit(2, `Deployment \S+/api +Running`), haveStderr("damaged")))
	})
})
