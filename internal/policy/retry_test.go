package policy_test

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// retries holds the retry annotations of a policy and of its target.
type retries struct{ policy, target string }

func (r retries) after(seen string) (bool, string) {
	annotated := func(value string) map[string]string { return map[string]string{v1alpha1.RetryAnnotation: value} }
	e := newEntry("shop", "p", func(p *watch) { p.Annotations = annotated(r.policy) })
	return e.Retried(&metav1.ObjectMeta{Annotations: annotated(r.target)}, seen)
}

// firstReleaseToken is what release 0.1.0 stored, given the text that it hashed.
func firstReleaseToken(hashed string) string {
	sum := sha256.Sum256([]byte(hashed))
	return hex.EncodeToString(sum[:8])
}

var _ = Describe("The retry annotation", func() {
	// play returns the positions of the steps that count as a retry.
	play := func(seen string, steps ...retries) []int {
		counted := []int{}
		for i, step := range steps {
			var retried bool
			if retried, seen = step.after(seen); retried {
				counted = append(counted, i)
			}
			again, next := step.after(seen)
			Expect(again).To(BeFalse())
			Expect(next).To(Equal(seen))
			Expect(len(seen)).To(BeNumerically("<=", 128))
		}
		return counted
	}

	DescribeTable("counts", func(steps []retries, want ...int) {
		Expect(play("", steps...)).To(HaveExactElements(want))
	},
		Entry("each new value", []retries{{}, {target: "1"}, {target: "2"}, {"3", "2"}}, 1, 2, 3),
		Entry("a value on the policy that the target has had", []retries{{target: "1"}, {"1", "1"}}, 0, 1),
		Entry("no removal", []retries{{target: "1"}, {}}, 0),
		Entry("no removal of one of the two", []retries{{"a", "b"}, {policy: "a"}, {"a", "b"}, {target: "b"}}, 0),
		Entry("no earlier value that comes back", []retries{{target: "1"}, {target: "2"}, {target: "1"}, {}, {target: "2"}}, 0, 1),
	)

	It("stores nothing until there is one", func() {
		_, next := retries{}.after("")
		Expect(next).To(BeEmpty())
	})

	It("remembers a value that keeps coming back, however many others there are", func() {
		steps, want := []retries{{"p", "from Git"}}, []int{0}
		for i := range 100 {
			want = append(want, len(steps))
			steps = append(steps, retries{"p", strconv.Itoa(i)}, retries{"p", "from Git"})
		}
		Expect(play("", steps...)).To(Equal(want))
	})

	onTarget := firstReleaseToken(`1 shipkeeper.dev/retry "b"`)
	onBoth := firstReleaseToken(`0 shipkeeper.dev/retry "a"1 shipkeeper.dev/retry "b"`)
	DescribeTable("after a token of release 0.1.0 counts", func(seen string, steps []retries, want ...int) {
		Expect(play(seen, steps...)).To(HaveExactElements(want))
	},
		Entry("only the next value", onTarget, []retries{{target: "b"}, {target: "c"}, {target: "b"}}, 1),
		Entry("only the next value of either", onBoth, []retries{{"a", "b"}, {policy: "a"}, {"c", "b"}}, 2),
		Entry("no removal during the upgrade", onBoth, []retries{{target: "b"}}),
		Entry("no value that was away during the upgrade", onTarget, []retries{{}, {target: "b"}}),
		Entry("one that was added during the upgrade", onTarget, []retries{{"a", "b"}}, 0),
	)
})

// FuzzRetried shows that whatever a record holds, one call is enough to replace it, and the next new value counts.
func FuzzRetried(f *testing.F) {
	for _, seen := range []string{"", "v2:", "v2:0123", "v2:0123abcd", "0123456789abcdef", "\xff\xff\xff\xff\xff\xff\xff\xff", "again"} {
		f.Add(seen)
	}
	f.Fuzz(func(t *testing.T, seen string) {
		g := NewWithT(t)
		_, next := retries{target: "1"}.after(seen)
		g.Expect(next).To(MatchRegexp(`^v2:([0-9a-f]{8}){1,15}$`))
		retried, settled := retries{target: "1"}.after(next)
		g.Expect(retried).To(BeFalse())
		g.Expect(settled).To(Equal(next))
		retried, _ = retries{target: next}.after(next)
		g.Expect(retried).To(BeTrue())
	})
}
