package diagnosis_test

import (
	"errors"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
)

var _ = Describe("NewEvidence", func() {
	evidence := func(log *diagnosis.Log, policy corev1.TerminationMessagePolicy) *v1alpha1.Evidence {
		s := newSituation()
		s.status().LastTerminationState.Terminated.Message, s.pod.Spec.Containers[0].TerminationMessagePolicy = "no database\n", policy
		return diagnosis.NewEvidence(s.pod, diagnosis.Diagnose(s.pod, s.Facts), log, now)
	}

	It("keeps the end of a long log, within the record's limits, with nothing that a terminal would obey", func() {
		logs := evidence(&diagnosis.Log{Text: strings.Repeat(strings.Repeat("é", 900)+"\n", 200) + "\x1b[2J\xffFATAL\r\n"}, "").Logs
		Expect(logs).To(HaveEach(WithTransform(func(line string) int { return len(line) }, BeNumerically("<=", 512))))
		Expect(len(strings.Join(logs, ""))).To(BeNumerically("~", 16*1024, 512))
		Expect(logs[len(logs)-1]).To(MatchRegexp(`^\PC+FATAL$`))
	})

	It("says why the log could not be read", func() {
		Expect(evidence(&diagnosis.Log{Err: errors.New("no route to host")}, "")).
			To(And(HaveField("LogsError", "no route to host"), HaveField("TerminationMessage", "no database")))
	})

	It("keeps no termination message that may be the log, if no log is wanted", func() {
		Expect(evidence(nil, corev1.TerminationMessageFallbackToLogsOnError).TerminationMessage).To(BeEmpty())
		Expect(evidence(nil, corev1.TerminationMessageReadFile).TerminationMessage).To(Equal("no database"))
	})
})
