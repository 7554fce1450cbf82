package policy_test

import (
	"errors"
	"regexp"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/workload"
	"shipkeeper.dev/shipkeeper/test/property"
)

type (
	watch = v1alpha1.ImageWatch
	entry = policy.Entry[*watch, struct{}]
)

var scope = &policy.Scope{AdminNamespaces: []string{"admin"}}

func newEntry(namespace, name string, edits ...func(*watch)) *entry {
	p := &watch{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	for _, edit := range edits {
		edit(p)
	}
	return policy.NewEntry(scope, p, func(*watch) (struct{}, error) { return struct{}{}, nil })
}

func everywhere(p *watch) { p.Spec.NamespaceSelector = &metav1.LabelSelector{} }

var _ = Describe("A name pattern", func() {
	It("agrees with a regular expression on random input", func() {
		word := func(alphabet string) *rapid.Generator[string] {
			return rapid.StringOfN(rapid.RuneFrom([]rune(alphabet)), 0, 6, -1)
		}
		property.Check(3000, func(t *rapid.T, g Gomega) {
			pattern, text := word("ab/*.").Draw(t, "pattern"), word("ab/.").Draw(t, "text")
			want := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$").MatchString(text)
			g.Expect(policy.Glob(pattern, text)).To(Equal(want))
		})
	})
})

var _ = Describe("A policy", func() {
	type selector = v1alpha1.WorkloadSelector
	tier := func(value string) *metav1.LabelSelector {
		return &metav1.LabelSelector{MatchLabels: map[string]string{"tier": value}}
	}
	const selected, unselected, optedOut = "selected", "unselected", "opted out"

	DescribeTable("selects a Deployment or not", func(s selector, edit func(*appsv1.Deployment), want string) {
		d := &appsv1.Deployment{
			TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"},
			ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "api-canary"},
		}
		d.Spec.Template.Labels = map[string]string{"tier": "web"}
		if edit != nil {
			edit(d)
		}
		selection := newEntry("shop", "p", func(p *watch) { p.Spec.Workloads = &s }).Select(workload.New(d), nil)
		Expect(selection.Selected).To(Equal(want == selected))
		Expect(selection.OptedOut).To(Equal(want == optedOut))
		if want != selected {
			Expect(selection.Why).NotTo(BeEmpty())
		}
	},
		Entry("with no field", selector{}, nil, selected),
		Entry("by kind", selector{Kinds: v1alpha1.Kinds{"Deployment"}}, nil, selected),
		Entry("by kind and group", selector{Kinds: v1alpha1.Kinds{"Deployment.apps"}}, nil, selected),
		Entry("by another group", selector{Kinds: v1alpha1.Kinds{"Deployment.example.com"}}, nil, unselected),
		Entry("by name", selector{Names: v1alpha1.Patterns{"db", "api-*"}}, nil, selected),
		Entry("by a name that is also excluded", selector{Names: v1alpha1.Patterns{"api-*"}, ExcludeNames: v1alpha1.Patterns{"*-canary"}}, nil, unselected),
		Entry("by its pods' labels", selector{PodSelector: tier("web")}, nil, selected),
		Entry("by all fields at once", selector{Names: v1alpha1.Patterns{"api-*"}, PodSelector: tier("db")}, nil, unselected),
		Entry("with the opt-out label, whatever its value", selector{OptOutLabel: "hands-off"},
			func(d *appsv1.Deployment) { d.Labels = map[string]string{"hands-off": ""} }, optedOut),
		Entry("that ignores all kinds by annotation", selector{},
			func(d *appsv1.Deployment) { d.Annotations = map[string]string{v1alpha1.IgnoreKey: "true"} }, optedOut),
		Entry("whose pods ignore this kind among others", selector{}, func(d *appsv1.Deployment) {
			d.Spec.Template.Annotations = map[string]string{v1alpha1.IgnoreKey: "CrashLoopPolicy, ImageWatch"}
		}, optedOut),
		Entry("that ignores another kind", selector{},
			func(d *appsv1.Deployment) { d.Labels = map[string]string{v1alpha1.IgnoreKey: "CrashLoopPolicy"} }, selected),
		Entry("that is the operator", selector{},
			func(d *appsv1.Deployment) { d.Spec.Template.Labels[policy.OwnLabel] = policy.OwnLabelValue }, unselected),
	)

	It("leaves alone the one pod that opts out", func() {
		pod := &corev1.Pod{}
		Expect(newEntry("shop", "p").Covers(pod)).To(BeTrue())
		pod.Labels = map[string]string{v1alpha1.IgnoreKey: "true"}
		Expect(newEntry("shop", "p").Covers(pod)).To(BeFalse())
	})

	DescribeTable("reaches", func(e *entry, namespace string, want bool) {
		Expect(e.Reaches(namespace, nil)).To(Equal(want))
	},
		Entry("its own namespace", newEntry("shop", "p"), "shop", true),
		Entry("no other without a selector", newEntry("admin", "p"), "shop", false),
		Entry("others from an admin namespace", newEntry("admin", "p", everywhere), "shop", true),
		Entry("no other from a tenant's", newEntry("shop", "p", everywhere), "bank", false),
		Entry("never kube-* by selector", newEntry("admin", "p", everywhere), "kube-system", false),
		Entry("never openshift-* by selector", newEntry("admin", "p", everywhere), "openshift-dns", false),
		Entry("kube-system from inside", newEntry("kube-system", "p"), "kube-system", true),
	)

	It("stalls on what its kind cannot parse, and does not act", func() {
		e := policy.NewEntry(scope, &watch{}, func(*watch) (int, error) { return 0, errors.New("bad cron line") })
		Expect(e.Stall).To(Equal(&policy.Stall{Reason: v1alpha1.ReasonInvalidSpec, Message: "bad cron line"}))
		Expect(e.Acts()).To(BeFalse())
	})
})

var _ = Describe("Precedence", func() {
	priority := func(n int32) func(*watch) { return func(p *watch) { p.Spec.Priority = n } }
	born := func(second int64) func(*watch) {
		return func(p *watch) { p.CreationTimestamp = metav1.NewTime(time.Unix(second, 0)) }
	}

	It("goes by namespace, then priority, then age, then name", func() {
		want := policy.Ranked[*watch, struct{}]{
			newEntry("shop", "z", priority(1), born(9)), newEntry("shop", "y", born(1)),
			newEntry("shop", "a", born(2)), newEntry("shop", "b", born(2)), newEntry("admin", "a", everywhere, priority(100)),
		}
		Expect(policy.Rank("shop", []*entry{want[4], want[3], want[2], want[1], want[0]})).To(Equal(want))
	})

	typo := &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "tier", Operator: "in", Values: []string{"web"}}}}
	misspelt := func(p *watch) { p.Spec.Workloads = &v1alpha1.WorkloadSelector{PodSelector: typo} }
	rank := func(entries ...*entry) policy.Ranked[*watch, struct{}] {
		d := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "api"}}
		return policy.MatchWorkload(entries, workload.New(d), nil).Ranked
	}

	It("lets a policy with an invalid selector keep all that its other fields allow", func() {
		strong, weak := newEntry("shop", "a", misspelt), newEntry("shop", "b")
		Expect(strong.Stall).To(HaveField("Message", ContainSubstring(`spec.workloads.podSelector: "in" is not a valid`)))
		Expect(rank(weak, strong)).To(HaveExactElements(strong, weak))
		Expect(rank(newEntry("shop", "a", misspelt, func(p *watch) { p.Spec.Workloads.Names = v1alpha1.Patterns{"db"} }))).To(BeEmpty())

		wide := newEntry("admin", "a", func(p *watch) { p.Spec.NamespaceSelector = typo })
		Expect([]bool{wide.Acts(), wide.Reaches("shop", nil), wide.Reaches("kube-system", nil)}).To(Equal([]bool{false, true, false}))
	})

	It("does not let an invalid selector take a workload from a policy that is at work on it", func() {
		strong, weak, weakest := newEntry("shop", "a", misspelt), newEntry("shop", "b"), newEntry("shop", "c")
		ranked := rank(strong, weak, weakest)
		ranked.YieldTo([]string{"shop/a", "shop/b", "shop/gone"})
		Expect(ranked).To(HaveExactElements(strong, weak, weakest))
		ranked.YieldTo([]string{"shop/b"})
		Expect(ranked).To(HaveExactElements(weak, strong, weakest))
	})

	It("puts a policy that is not allowed where it is behind all others", func() {
		refused, admin := newEntry("shop", "a", everywhere, priority(9)), newEntry("admin", "b", everywhere)
		Expect(rank(refused, admin)).To(HaveExactElements(admin, refused))
	})

	It("lets a suspended policy keep its targets, and a Preview policy displace none", func() {
		preview := newEntry("shop", "a", func(p *watch) { p.Spec.Mode = v1alpha1.ModePreview })
		suspended := newEntry("shop", "b", func(p *watch) { p.Spec.Suspend = true })
		last := newEntry("shop", "c")
		ranked := policy.Rank("shop", []*entry{preview, suspended, last})
		Expect(ranked.Winner(nil)).To(BeIdenticalTo(suspended))
		Expect(ranked.SupersededBy(last, nil)).To(BeIdenticalTo(suspended))
		Expect(ranked.SupersededBy(preview, nil)).To(BeNil())
		Expect([]bool{preview.Acts(), suspended.Acts(), last.Acts()}).To(Equal([]bool{false, false, true}))
	})
})
