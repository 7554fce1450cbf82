package main_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// No operator runs in these specs. They write the Events themselves, to control the wording.
var _ = Describe("Reading the operator's Events", func() {
	var (
		ns  string
		api *appsv1.Deployment
	)
	BeforeEach(func() {
		ns = server.NewNamespace()
		api = deployment(ns, "api")
		server.Create(api)
	})
	// oldEvent has the fields that release 0.1.0 sets.
	oldEvent := func(reason, message string) *corev1.Event {
		return &corev1.Event{
			ObjectMeta: metav1.ObjectMeta{Namespace: ns, GenerateName: "shipkeeper."}, Source: corev1.EventSource{Component: "shipkeeper"},
			InvolvedObject: corev1.ObjectReference{APIVersion: "apps/v1", Kind: "Deployment", Namespace: ns, Name: "api"},
			Reason:         reason, Message: message,
		}
	}
	newEvent := func(reason, message string) *corev1.Event {
		event := oldEvent(reason, message)
		event.ReportingController = "shipkeeper"
		return event
	}
	// checkAnsweredBy runs check on the Deployment, and writes the Events once the plugin has set its annotation.
	checkAnsweredBy := func(events ...*corev1.Event) result {
		GinkgoHelper()
		apply(defaultsPolicy(ns, "cpu", ""))
		done := make(chan result, 1)
		go func() {
			defer GinkgoRecover()
			done <- shipkeeper("check deploy/api -o json -n " + ns)
		}()
		Eventually(func() map[string]string { server.Reload(api); return api.Annotations }).Should(HaveKey(v1alpha1.CheckAnnotation))
		for _, event := range events {
			metav1.SetMetaDataAnnotation(&event.ObjectMeta, v1alpha1.CheckAnnotation, api.Annotations[v1alpha1.CheckAnnotation])
			Expect(server.Client.Create(context.Background(), event)).To(Succeed())
		}
		var checked result
		Eventually(done).Should(Receive(&checked))
		return checked
	}
	printAnswer := func() OmegaMatcher {
		return And(exit(0), HaveField("Out", MatchJSON(`{"target": "Deployment `+ns+`/api", "answers": [
			{"policy": "ResourceDefaultPolicy `+ns+`/cpu", "state": "Defaulted", "message": "New pods get app: requests cpu=100m"}]}`)))
	}

	It("why finds a pod that is gone by the related object, and not by the message", func() {
		about, other := newEvent("PodEvicted", "Any wording"), newEvent("Unrelated", "Secret api-1 was refreshed")
		about.Related = &corev1.ObjectReference{APIVersion: "v1", Kind: "Pod", Namespace: ns, Name: "api-1"}
		server.Create(about, other)
		Expect(shipkeeper("why pod/api-1 -n " + ns)).To(And(
			exit(0, `It is gone.* deployment/api`, `\S+ +PodEvicted +Any wording`), HaveField("Out", Not(ContainSubstring("Unrelated")))))
		Expect(shipkeeper("why pod/api-2 -n " + ns)).To(failWith("not found"))
	})

	It("why finds a pod that is gone in the messages of release 0.1.0", func() {
		server.Create(
			oldEvent("PodEvicted", "CrashLoopPolicy shop/loops: Evicted pod api-1 in attempt 1 of 3; its replacement may run anywhere"),
			oldEvent("Unrelated", "CrashLoopPolicy shop/loops: Evicted pod api-10 in attempt 2 of 3"))
		Expect(shipkeeper("why pod/api-1 -n " + ns)).To(And(
			exit(0, `It is gone.* deployment/api`, `\S+ +PodEvicted`), HaveField("Out", Not(ContainSubstring("Unrelated")))))
	})

	It("check reads the result from the annotation, and ignores an Event whose annotation is damaged", func() {
		damaged, valid := newEvent(v1alpha1.ReasonChecked, "a: b: c"), newEvent(v1alpha1.ReasonChecked, "Any wording")
		damaged.Annotations = map[string]string{v1alpha1.CheckResultAnnotation: "{"}
		valid.Annotations = map[string]string{v1alpha1.CheckResultAnnotation: `{"kind": "ResourceDefaultPolicy", "namespace": "` + ns +
			`", "name": "cpu", "state": "Defaulted", "message": "New pods get app: requests cpu=100m"}`}
		Expect(checkAnsweredBy(damaged, valid)).To(printAnswer())
	})

	It("check prints only the later answer of a policy that has answered twice", func() {
		answer := func(name, state string) *corev1.Event {
			event := newEvent(v1alpha1.ReasonChecked, "Any wording")
			event.Name, event.Annotations = name, map[string]string{v1alpha1.CheckResultAnnotation: `{"kind": "ResourceDefaultPolicy", "namespace": "` +
				ns + `", "name": "cpu", "state": "` + state + `", "message": "New pods get app: requests cpu=100m"}`}
			return event
		}
		Expect(checkAnsweredBy(answer("shipkeeper.2", "Defaulted"), answer("shipkeeper.1", "Failed"))).To(printAnswer())
	})

	It("check reads the result from the message of release 0.1.0", func() {
		message := "ResourceDefaultPolicy " + ns + "/cpu: Defaulted: New pods get app: requests cpu=100m"
		Expect(checkAnsweredBy(oldEvent(v1alpha1.ReasonChecked, message))).To(printAnswer())
	})
})
