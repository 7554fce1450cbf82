package plan

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

const validClaim = `{"namespace":"admin","name":"gpu","uid":"1","generation":2,"deletionPolicy":"Remove",` +
	`"taints":[{"key":"dedicated","value":"gpu","effect":"NoSchedule"}]}`

func recordOf(claims ...string) string {
	return `{"version":1,"policies":[` + strings.Join(claims, ",") + `]}`
}

func claimWith(old, replacement string) string {
	return strings.Replace(validClaim, old, replacement, 1)
}

var recordCases = map[string]struct {
	text string
	want error
}{
	"valid":                   {recordOf(validClaim), nil},
	"shared":                  {recordOf(claimWith(`"1"`, `"2"`), validClaim), nil},
	"passed gate":             {recordOf(`{"namespace":"admin","name":"gate","uid":"1","deletionPolicy":"Keep","gatePassed":true}`), nil},
	"no claims":               {recordOf(), nil},
	"newer":                   {`{"version":2,"policies":{"a":1}}`, ErrNewerRecord},
	"empty":                   {``, ErrDamagedRecord},
	"null":                    {`null`, ErrDamagedRecord},
	"cut short":               {recordOf(validClaim)[:60], ErrDamagedRecord},
	"trailing text":           {recordOf(validClaim) + `}`, ErrDamagedRecord},
	"no version":              {`{"policies":[]}`, ErrDamagedRecord},
	"null claim":              {recordOf(`null`), ErrDamagedRecord},
	"misspelt field":          {recordOf(claimWith(`"taints"`, `"taint"`)), ErrDamagedRecord},
	"policy twice":            {recordOf(validClaim, validClaim), ErrDamagedRecord},
	"name with a path":        {recordOf(claimWith(`"gpu"`, `"../gpu"`)), ErrDamagedRecord},
	"unknown deletion policy": {recordOf(claimWith(`Remove`, `Orphan`)), ErrDamagedRecord},
	"unknown effect":          {recordOf(claimWith(`NoSchedule`, `Never`)), ErrDamagedRecord},
	"key of Kubernetes":       {recordOf(claimWith(`dedicated`, corev1.TaintNodeUnschedulable)), ErrDamagedRecord},
	"long key":                {recordOf(claimWith(`dedicated`, strings.Repeat("k", 2000))), ErrDamagedRecord},
}

var _ = Describe("Reading a node's record", func() {
	for name, c := range recordCases {
		It(name, func() {
			_, err := parseRecord(c.text)
			if c.want == nil {
				Expect(err).NotTo(HaveOccurred())
			} else {
				Expect(err).To(MatchError(c.want))
			}
		})
	}
})

// FuzzRecord checks three rules for any annotation: an unreadable one changes nothing, a readable one
// survives being written, and none lets Shipkeeper remove a taint that Kubernetes manages.
func FuzzRecord(f *testing.F) {
	for _, c := range recordCases {
		f.Add(c.text)
	}
	cordon := corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}
	f.Fuzz(func(t *testing.T, text string) {
		g := NewWithT(t)
		node := &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{v1alpha1.TaintsAnnotation: text}},
			Spec:       corev1.NodeSpec{Taints: []corev1.Taint{cordon, {Key: "dedicated", Value: "gpu", Effect: corev1.TaintEffectNoSchedule}}},
		}
		released := node.DeepCopy()
		_, _ = Release(released, func(Claim) bool { return true })
		g.Expect(released.Spec.Taints).To(ContainElement(cordon))

		record, err := ReadRecord(node)
		if err != nil {
			g.Expect(err).To(Or(MatchError(ErrDamagedRecord), MatchError(ErrNewerRecord)))
			g.Expect(len(err.Error())).To(BeNumerically("<", 900), "the error must fit into an Event")
			g.Expect(released).To(Equal(node))
			return
		}
		record.writeTo(node)
		again, err := ReadRecord(node)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(again).To(HaveLen(len(record)))
		for _, claim := range record {
			g.Expect(again.ClaimOf(claim.UID).equivalent(claim)).To(BeTrue())
		}
	})
}
