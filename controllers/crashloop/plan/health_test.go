package plan

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

var _ = Describe("the health of a pod", func() {
	const young, old = 5 * time.Minute, 30 * 24 * time.Hour
	ago := func(d time.Duration) time.Time { return epoch.Add(-d) }
	crashed := terminated(ago(2*time.Second), ago(time.Second), 1)
	crashedBefore := terminated(ago(10*time.Second), ago(9*time.Second), 1)
	ranForDays := terminated(ago(48*time.Hour), ago(3*time.Second), 1)
	status := func(restarts int32, ready bool, state, last corev1.ContainerState) corev1.ContainerStatus {
		return corev1.ContainerStatus{Name: "app", RestartCount: restarts, Ready: ready, State: state, LastTerminationState: last}
	}
	podOf := func(age time.Duration, s corev1.ContainerStatus) *corev1.Pod {
		return &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{CreationTimestamp: metav1.NewTime(ago(age))},
			Status:     corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{s}},
		}
	}
	grade := func(pod *corev1.Pod, s spec) health {
		w := &workload.Workload{Object: pod, Pods: []*corev1.Pod{pod}}
		return gradePods(w, newPolicy("remediate", s), diagnosis.NewRestartCounter(nil, epoch), epoch)[0].health
	}

	// The tests of the diagnosis package cover how restarts are counted.
	DescribeTable("follows from its container's status",
		func(age time.Duration, s corev1.ContainerStatus, want health) {
			Expect(grade(podOf(age, s), spec{})).To(Equal(want))
		},
		Entry("terminated at the threshold", young, status(5, false, crashed, crashedBefore), crashLooping),
		Entry("exiting 0", young, status(5, false, terminated(ago(time.Second), epoch, 0), crashedBefore), crashLooping),
		Entry("old, with its last run forgotten", old, status(90, false, running(ago(time.Second)), corev1.ContainerState{}), notYetStable),
		Entry("one restart short", young, status(4, false, crashed, crashedBefore), restarting),
		Entry("ready between crashes", young, status(5, true, running(ago(time.Second)), crashedBefore), readyBetweenCrashes),
		Entry("ready for a minute", young, status(5, true, running(ago(time.Minute)), crashedBefore), restarting),
		Entry("new", young, status(0, true, running(ago(time.Minute)), corev1.ContainerState{}), notYetStable),
		Entry("stable since its restarts", old, status(90, true, running(ago(time.Hour)), crashedBefore), stable),
		Entry("just crashed after days", old, status(90, false, ranForDays, crashedBefore), notYetStable),
	)

	// The API server refuses a record with a negative time, and no attempt could then begin.
	DescribeTable("holds a run time that a record can store", func(last corev1.ContainerState, seconds int) {
		pod := podOf(young, status(5, false, last, crashedBefore))
		graded := gradePods(&workload.Workload{Object: pod, Pods: []*corev1.Pod{pod}}, newPolicy("remediate", spec{}), diagnosis.NewRestartCounter(nil, epoch), epoch)
		Expect(graded[0].crash).To(And(HaveField("Container", "app"), HaveField("RunSeconds", BeEquivalentTo(seconds))))
	},
		Entry("for a short run", crashed, 1),
		Entry("for a run that ended before it began", terminated(ago(time.Second), ago(2*time.Second), 1), 0),
		Entry("for a run with no end", terminated(ago(time.Second), time.Time{}, 1), 0),
		Entry("for a run with no start", terminated(time.Unix(0, 0), epoch, 128), 0),
	)

	It("is not stable if its kubelet has stopped updating the status", func() {
		pod := podOf(old, status(0, true, running(ago(time.Hour)), corev1.ContainerState{}))
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionFalse}}
		Expect(grade(pod, spec{})).To(Equal(notYetStable))
	})

	It("ignores a container that the policy does not name", func() {
		pod := podOf(young, status(9, false, crashed, crashedBefore))
		Expect(grade(pod, spec{Containers: v1alpha1.Patterns{"auth*"}})).To(Equal(stable))
		Expect(grade(pod, spec{Containers: v1alpha1.Patterns{"a*"}})).To(Equal(crashLooping))
	})

	It("tells an init container that is done from a sidecar that exits 0", func() {
		pod := podOf(young, status(0, true, running(ago(time.Second)), corev1.ContainerState{}))
		pod.Spec.InitContainers = []corev1.Container{{Name: "first"}}
		pod.Status.InitContainerStatuses = []corev1.ContainerStatus{status(9, false, terminated(ago(time.Second), epoch, 0), crashedBefore)}
		pod.Status.InitContainerStatuses[0].Name = "first"
		Expect(grade(pod, spec{})).To(Equal(notYetStable))
		pod.Spec.InitContainers[0].RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
		Expect(grade(pod, spec{})).To(Equal(crashLooping))
	})
})
