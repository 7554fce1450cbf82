package plan

import (
	"errors"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/resources/internal/fixture"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

var _ = Describe("A template's patch", func() {
	var in Input
	BeforeEach(func() { in = newInput(`maxConcurrent: 2, ` + fixture.TemplateRules) })
	after := func(result action.Result) Plan { return AfterPatch(in, Decide(in), result) }

	It("is one disruptive action for all policies, with an Event for each", func() {
		pod := &in.Workload.Template.Spec
		pod.Containers = append(pod.Containers, fixture.Container("proxy", "", ""))
		proxy := fixture.Policy("shop", "proxy", `writeTo: Template, maxConcurrent: 7, containers: [{names: [proxy], requests: {cpu: 1m}}]`)
		in.Policies = Policies{policy.NewEntry(&policy.Scope{}, proxy, Compile), in.Policies[0]}

		Expect(Decide(in).Actions).To(ConsistOf(And(
			HaveField("Type", action.WriteDefaults), HaveField("Disruptive", true), HaveField("MaxConcurrent", BeEquivalentTo(7)),
			HaveField("Record.Resources.Slot", "shop/proxy"),
			HaveField("Events", HaveExactElements(
				And(HaveField("Policy.Key.Name", "proxy"), HaveField("Message", "Wrote into the template proxy: requests cpu=1m")),
				And(HaveField("Policy.Key.Name", "defaults"), HaveField("Message", "Wrote into the template "+fixture.Values)))))))
	})

	It("is not planned in the plugin, or if the record cannot be read", func() {
		readOnly, unreadable := in, in
		readOnly.ReadOnly, unreadable.Record = true, nil
		Expect(Decide(readOnly).Actions).To(BeEmpty())
		Expect(Decide(unreadable).Actions).To(BeEmpty())
	})

	It("leaves the workload queued if the policy is at maxConcurrent", func() {
		p := after(action.Result{Status: action.AtMaxConcurrent})
		Expect(p.Actions).To(BeEmpty())
		Expect(p.Result.Outcomes).To(ConsistOf(HaveField("State", v1alpha1.StateQueued)))
	})

	It("keeps its record as it was saved if the API server gave no answer", func() {
		Expect(after(action.Result{Saved: true}).Actions).To(BeEmpty())
	})

	It("uses up all attempts and releases its slot if it had no effect", func() {
		p := after(action.Result{Status: action.NoEffect, Saved: true, Workload: in.Workload})
		Expect(savedRecord(p)).To(And(HaveField("Patches", BeEquivalentTo(maxPatches)), HaveField("Slot", "")))
		Expect(p.Result.Outcomes).To(ConsistOf(HaveField("State", v1alpha1.StateConflict)))
		Expect(p.State.NeedsAttention).To(BeTrue())
	})

	Context("that is refused", func() {
		forbidden := errors.New("no limits here")
		refuse := func() Plan {
			p := after(action.Result{Status: action.Refused, Saved: true, Refusal: &action.Refusal{Err: forbidden}})
			in.State = p.State
			return p
		}

		It("is not counted, and is tried again after a delay that doubles", func() {
			for _, delay := range []time.Duration{time.Second, 2 * time.Second, 4 * time.Second} {
				Expect(savedRecord(refuse())).To(BeNil())
				in.Now = in.Now.Add(delay - time.Millisecond)
				Expect(Decide(in)).To(And(HaveField("Actions", BeEmpty()), HaveField("Refusal", MatchError(forbidden))))
				in.Now = in.Now.Add(time.Millisecond)
				Expect(Decide(in).PatchesTemplate()).To(BeTrue())
			}
		})

		It("is tried again at once when the workload changes", func() {
			refuse()
			in.Workload.Object.SetGeneration(6)
			Expect(Decide(in).PatchesTemplate()).To(BeTrue())
		})
	})
})
