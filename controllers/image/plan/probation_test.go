package plan

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

var _ = Describe("a finished delivery", func() {
	var s *simulator
	BeforeEach(func() {
		s = newSimulator("dev")
		s.watch.Spec.Rollback.WatchFor = "1h"
		s.settle()
		s.pushAndSettle("dev", "B")
	})

	It("is taken back once its pods have hung for a minute, and not for less", func() {
		s.hungBuild = "B"
		s.runFor(hungAfter - 2*tick)
		s.hungBuild = ""
		s.settle()
		s.expect(v1alpha1.StateCurrent, "B", 1)
		s.hungBuild = "B"
		s.runFor(hungAfter + 6*tick)
		s.expect(v1alpha1.StateRolledBack, "A", 2)
		Expect(s.outcome.Cause).To(Equal(v1alpha1.CauseFailingProbe))
	})

	It("is left alone after watchFor", func() {
		s.runFor(time.Hour)
		s.hungBuild = "B"
		s.settle()
		Expect(s.edits).To(HaveLen(1))
	})

	It("gives the pods of a scale-up all of rollback.timeout to start", func() {
		s.hungBuild, s.hungSince = "B", s.now
		s.scale(8)
		s.runFor(2 * time.Minute)
		Expect(s.edits).To(HaveLen(1))
	})
})

var _ = Describe("a CronJob's delivery", func() {
	var s *simulator
	// runJob runs the template once, and leaves no pod if the Job fails.
	runJob := func(failure string) {
		s.now = s.now.Add(time.Hour)
		job := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("job-", len(s.jobs)), CreationTimestamp: metav1.NewTime(s.now)}}
		job.Spec.Template = *s.deployment.Spec.Template.DeepCopy()
		job.Status.Conditions = []batchv1.JobCondition{{Type: batchv1.JobFailed, Status: corev1.ConditionTrue, Reason: failure}}
		if failure == "" {
			pod := s.newPod("")
			s.runContainers(pod)
			pod.Status.Phase, job.Status.Conditions[0].Type, s.pods = corev1.PodSucceeded, batchv1.JobComplete, []*corev1.Pod{pod}
		}
		s.jobs = append(s.jobs, job)
		s.runFor(2 * tick)
	}
	BeforeEach(func() {
		s = newSimulator("dev")
		s.isCronJob, s.controllerDown = true, true
		runJob("")
	})

	It("is taken back if its first Job fails, also if another delivery came before any Job", func() {
		s.pushAndSettle("dev", "B")
		s.pushAndSettle("dev", "C")
		runJob(batchv1.JobReasonBackoffLimitExceeded)
		Expect(s.blocks()).To(HaveLen(1))
		runJob("")
		s.expect(v1alpha1.StateRolledBack, "A", 3)
	})

	It("blocks nothing for a Job that ran out of time", func() {
		s.pushAndSettle("dev", "B")
		runJob(batchv1.JobReasonDeadlineExceeded)
		Expect(s.outcome.State).To(Equal(v1alpha1.StateRolledBack))
		Expect(s.blocks()).To(BeEmpty())
	})

	It("stays if a later Job fails", func() {
		s.pushAndSettle("dev", "B")
		runJob("")
		runJob(batchv1.JobReasonBackoffLimitExceeded)
		s.expect(v1alpha1.StateCurrent, "B", 1)
	})

	It("stays if the Job before it had failed too", func() {
		runJob(batchv1.JobReasonBackoffLimitExceeded)
		s.pushAndSettle("dev", "B")
		runJob(batchv1.JobReasonBackoffLimitExceeded)
		Expect(s.edits).To(HaveLen(1))
		Expect(s.record.Probation).To(BeNil())
	})
})
