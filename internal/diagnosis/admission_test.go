package diagnosis_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/internal/diagnosis"
)

var _ = DescribeTable("a pod that was just created",
	func(askedSince time.Time, changed, wantMissed bool) {
		change := diagnosis.ExpectedChange{Since: askedSince, Made: func(*corev1.Pod) bool { return changed }}
		Expect(diagnosis.MissedAdmission(podOfAge(0), change)).To(Equal(wantMissed))
	},
	Entry("missed admission if it lacks a change that was asked for long before", ago(time.Hour), false, true),
	Entry("missed admission if the change had just enough time to reach the webhook", ago(diagnosis.AdmissionLag+time.Second), false, true),
	Entry("missed admission if it lacks a change that the webhook always knows of", time.Time{}, false, true),
	Entry("did not miss admission if the change may not have reached the webhook yet", ago(diagnosis.AdmissionLag), false, false),
	Entry("did not miss admission if the change was asked for later", now.Add(time.Minute), false, false),
	Entry("did not miss admission if it has the change", ago(time.Hour), true, false),
	Entry("did not miss admission if it has a change that the webhook always knows of", time.Time{}, true, false),
)
