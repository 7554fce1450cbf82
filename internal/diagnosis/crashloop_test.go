package diagnosis_test

import (
	"maps"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/internal/diagnosis"
)

func running(since time.Time) corev1.ContainerState {
	return corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(since)}}
}

func terminated(start, end time.Time, code int32) corev1.ContainerState {
	return corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{StartedAt: metav1.NewTime(start), FinishedAt: metav1.NewTime(end), ExitCode: code}}
}

func backingOff(wait string) corev1.ContainerState {
	return corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Message: "back-off " + wait + " restarting failed container=app"}}
}

func status(restarts int32, ready bool, state, last corev1.ContainerState) *corev1.ContainerStatus {
	return &corev1.ContainerStatus{Name: "app", RestartCount: restarts, Ready: ready, State: state, LastTerminationState: last}
}

var _ = Describe("a crash loop", func() {
	const young, old = 5 * time.Minute, 30 * 24 * time.Hour
	var forgotten corev1.ContainerState
	crashed := terminated(ago(2*time.Second), ago(time.Second), 1)
	crashedBefore := terminated(ago(10*time.Second), ago(9*time.Second), 1)
	ranForDays := terminated(ago(48*time.Hour), ago(3*time.Second), 1)
	justStarted := running(ago(time.Second))

	DescribeTable("of five restarts, in a container that is seen for the first time,",
		func(age time.Duration, s *corev1.ContainerStatus, want diagnosis.RestartState) {
			loop := diagnosis.CrashLoop{Restarts: 5, StableAfter: 10 * time.Minute}
			Expect(loop.Check(podOfAge(age), s, diagnosis.NewRestartCounter(nil, now))).To(Equal(want))
		},
		Entry("terminated at the threshold", young, status(5, false, crashed, crashedBefore), diagnosis.CrashLooping),
		Entry("waiting at the threshold", young, status(5, false, backingOff("10s"), crashed), diagnosis.CrashLooping),
		Entry("running but not ready", young, status(5, false, justStarted, crashedBefore), diagnosis.CrashLooping),
		Entry("exiting 0", young, status(5, false, terminated(ago(time.Second), now, 0), crashedBefore), diagnosis.CrashLooping),
		Entry("unable to start", young, status(5, false, terminated(time.Unix(0, 0), now, 128), crashedBefore), diagnosis.CrashLooping),
		Entry("running, with its last run forgotten", young, status(5, false, justStarted, forgotten), diagnosis.CrashLooping),
		Entry("waiting, with its last run forgotten", young, status(5, false, backingOff("10s"), forgotten), diagnosis.CrashLooping),
		Entry("old, with its last run forgotten", old, status(90, false, justStarted, forgotten), diagnosis.NotRestarting),
		Entry("one restart short", young, status(4, false, crashed, crashedBefore), diagnosis.Restarting),
		Entry("ready between crashes", young, status(5, true, justStarted, crashedBefore), diagnosis.ReadyBetweenCrashes),
		Entry("new", young, status(0, true, running(ago(time.Minute)), forgotten), diagnosis.NotRestarting),
		Entry("stable since its restarts", old, status(90, true, running(ago(time.Hour)), crashedBefore), diagnosis.NotRestarting),
		Entry("just crashed after days", old, status(90, false, ranForDays, crashedBefore), diagnosis.NotRestarting),
		Entry("restarted once after days", old, status(91, false, justStarted, ranForDays), diagnosis.Restarting),
		Entry("old, with a short back-off that shows few recent restarts", old, status(90, false, backingOff("20s"), crashed), diagnosis.Restarting),
		Entry("old, with the longest back-off", old, status(90, false, backingOff("5m0s"), crashed), diagnosis.CrashLooping),
	)

	It("counts every restart if no run is long enough to be stable", func() {
		loop := diagnosis.CrashLoop{Restarts: 5, StableAfter: diagnosis.Never}
		Expect(loop.Check(podOfAge(old), status(5, false, justStarted, ranForDays), diagnosis.NewRestartCounter(nil, now))).To(Equal(diagnosis.CrashLooping))
	})

	Describe("of three restarts, in a container that is watched after a stable run,", func() {
		var history diagnosis.RestartHistory
		check := func(at time.Time, restarts int32, last corev1.ContainerState) diagnosis.RestartState {
			counter := diagnosis.NewRestartCounter(history, at)
			state := diagnosis.CrashLoop{Restarts: 3, StableAfter: 10 * time.Minute}.Check(podOfAge(old), status(restarts, false, crashed, last), counter)
			history = counter.History()
			return state
		}
		BeforeEach(func() {
			history = nil
			Expect(check(now, 91, ranForDays)).To(Equal(diagnosis.Restarting))
		})

		It("is found at the third restart", func() {
			Expect(check(now, 92, crashedBefore)).To(Equal(diagnosis.Restarting))
			Expect(check(now, 93, crashedBefore)).To(Equal(diagnosis.CrashLooping))
		})

		It("does not count unseen restarts that a stable run may lie between", func() {
			Expect(check(now.Add(time.Hour), 95, crashedBefore)).To(Equal(diagnosis.Restarting))
		})

		It("leaves the earlier history as it was", func() {
			given, givenCopy := history, maps.Clone(history)
			check(now, 92, crashedBefore)
			Expect(given).To(Equal(givenCopy))
			Expect(history).NotTo(Equal(givenCopy))
		})
	})
})
