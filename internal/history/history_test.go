package history_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/history"
)

func TestHistory(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "History")
}

var (
	now    = time.Date(2027, 1, 10, 6, 0, 0, 0, time.UTC)
	follow = action.Policy{Kind: v1alpha1.KindImageWatch, Key: types.NamespacedName{Namespace: "shop", Name: "follow"}, Object: &v1alpha1.ImageWatch{
		Spec: v1alpha1.ImageWatchSpec{PolicySpec: v1alpha1.PolicySpec{Notify: &v1alpha1.Receivers{
			{SecretName: "pager", Severity: v1alpha1.SeverityWarning}, {SecretName: "chat", Severity: v1alpha1.SeverityInfo},
		}}},
	}}
)

func with(events ...action.Event) action.Action { return action.Action{Policy: follow, Events: events} }

func delivery(build string, result v1alpha1.Result) action.Event {
	return action.Normal("Any", "%s %s", build, result).As(action.Step{
		Action: v1alpha1.ActionDeliverImage, Result: result, Builds: []v1alpha1.BuildChange{{To: build}},
		Ends: result != v1alpha1.ResultInProgress, Warning: result == v1alpha1.ResultFailed,
	})
}

func entry(result v1alpha1.Result, unsent ...string) OmegaMatcher {
	return And(HaveField("Result", result), HaveField("Unsent", ConsistOf(unsent)), HaveField("Policy", "shop/follow"))
}

var _ = Describe("A history", func() {
	begun := history.Add(nil, with(delivery("B", v1alpha1.ResultInProgress)), now)

	It("has one entry for an action, of which receivers are told by severity once it has a result", func() {
		succeeded := history.Add(begun, with(delivery("B", v1alpha1.ResultSucceeded)), now.Add(time.Minute))
		Expect(succeeded).To(HaveExactElements(And(entry(v1alpha1.ResultSucceeded, "chat"), HaveField("Messages", Equal([]string{"B InProgress", "B Succeeded"})))))
		Expect(history.ResultTime(&succeeded[0])).To(Equal(now.Add(time.Minute)))
		Expect(history.Add(succeeded, with(delivery("B", v1alpha1.ResultFailed)), now)).To(HaveExactElements(entry(v1alpha1.ResultFailed, "pager", "chat")))
		Expect(begun).To(HaveExactElements(entry(v1alpha1.ResultInProgress)), "the earlier version is unchanged")
	})

	It("replaces a notice only once its receivers have been told", func() {
		notice := func(entries v1alpha1.History, build string) v1alpha1.History {
			return history.Add(entries, with(action.Normal("Any", "%s", build).As(action.Step{Action: "Waits", Result: v1alpha1.ResultNoticed, Replaces: true})), now)
		}
		entries := notice(notice(begun, "C"), "D")
		entries[1].Unsent = nil
		Expect(notice(entries, "E")).To(HaveExactElements(begun[0], HaveField("Messages", ConsistOf("D")), HaveField("Messages", ConsistOf("E"))))
	})

	It("marks a warning for its receivers before it has a result", func() {
		rollback := action.Warning("Any", "It failed").As(action.Step{Action: v1alpha1.ActionRollBackImage, Result: v1alpha1.ResultInProgress, Warning: true})
		Expect(history.Add(nil, with(rollback), now)).To(HaveExactElements(entry(v1alpha1.ResultInProgress, "pager", "chat")))
	})

	It("gives a result whose beginning it lacks an entry of its own", func() {
		Expect(history.Add(nil, with(delivery("B", v1alpha1.ResultSucceeded), delivery("C", v1alpha1.ResultFailed)), now)).
			To(HaveExactElements(entry(v1alpha1.ResultSucceeded, "chat"), entry(v1alpha1.ResultFailed, "pager", "chat")))
	})

	It("ends an action that is replaced or dropped, but not another kind's", func() {
		Expect(history.Add(begun, with(delivery("C", v1alpha1.ResultInProgress)), now)).
			To(HaveExactElements(entry(v1alpha1.ResultInterrupted), entry(v1alpha1.ResultInProgress)))
		Expect(history.Interrupt(begun, follow, now)).To(HaveExactElements(entry(v1alpha1.ResultInterrupted)))
		Expect(history.Interrupt(begun, action.Policy{Kind: v1alpha1.KindCrashLoopPolicy}, now)).To(Equal(begun))
	})

	It("adds a plain Event to the action in progress, and a warning beside it", func() {
		Expect(history.Add(begun, with(action.Normal("Step", "went on"), action.Warning("Blocked", "by a budget")), now)).To(HaveExactElements(
			HaveField("Messages", ContainElement("went on")), And(entry(v1alpha1.ResultNoticed, "pager", "chat"), HaveField("Action", "Blocked"))))
	})

	It("has one entry for a change, however often it is refused, and none that claims what was not seen", func() {
		removal := with(action.Normal("Removed", "Removed pod a").As(action.Step{Action: v1alpha1.ActionReplacePod, Result: v1alpha1.ResultSucceeded}))
		refusal := action.Result{Status: action.Refused, Refusal: &action.Refusal{Err: errors.New("a budget forbids it")}}
		sent := history.BeforeChange(nil, removal, now)
		Expect(sent).To(HaveExactElements(entry(v1alpha1.ResultUnknown)))
		refused := history.AfterChange(sent, removal, refusal, now)
		Expect(refused).To(HaveExactElements(And(entry(v1alpha1.ResultFailed, "pager", "chat"), HaveField("Messages", ContainElement(ContainSubstring("a budget"))))))

		later := now.Add(time.Minute)
		Expect(history.AfterChange(history.BeforeChange(refused, removal, later), removal, refusal, later)).To(Equal(refused))
		Expect(history.AfterChange(refused, removal, action.Result{Status: action.Done}, later)).
			To(HaveExactElements(And(entry(v1alpha1.ResultSucceeded, "chat"), HaveField("Messages", ConsistOf("Removed pod a")))))
	})

	It("stays within its bounds and in order, whatever the clock and the messages", func() {
		var entries v1alpha1.History
		for i := range 30 {
			events := []action.Event{delivery(fmt.Sprint(i), v1alpha1.ResultInProgress)}
			for step := range 9 {
				events = append(events, action.Normal("Step", "%d\n%s", step, strings.Repeat("é", 600)))
			}
			entries = history.Add(entries, with(events...), now.Add(-time.Duration(i)*time.Hour))
		}
		Expect(entries).To(And(HaveLen(20), HaveEach(HaveField("Messages", And(HaveLen(4), HaveEach(MatchRegexp(`^[^\n]{1,260}$`)))))))
		Expect(entries[19].Messages[0]).To(Equal("29 InProgress"))
		Expect(entries[19].Time.After(entries[18].Time.Time)).To(BeTrue())

		node := history.WithNode(&corev1.Node{}, entries)
		Expect(len(node.Annotations[v1alpha1.HistoryAnnotation])).To(BeNumerically("<=", 16*1024))
		Expect(history.OfNode(node)).To(ContainElement(HaveField("Messages", ContainElement("29 InProgress"))))
	})
})
