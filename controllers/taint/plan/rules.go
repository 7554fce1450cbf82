package plan

import (
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/window"
)

// PolicyEntry is a policy with its Rules, which are nil if the spec is invalid.
type PolicyEntry = policy.Entry[*v1alpha1.TaintPolicy, *Rules]

// Rules is the parsed form of a policy's spec.
type Rules struct {
	names        v1alpha1.Patterns
	selector     labels.Selector
	taints       []v1alpha1.Taint
	triggers     []trigger
	startup      bool
	adopts       bool
	mandatory    bool
	maxNoExecute intstr.IntOrString
	maxTainted   *intstr.IntOrString
	// until is zero for a policy that has no end.
	until time.Time
}

// Compile parses a policy. It repeats the CRD's validation, because a stored object may be older than a rule.
func Compile(p *v1alpha1.TaintPolicy) (*Rules, error) {
	spec := &p.Spec
	r := &Rules{
		names: spec.Nodes.Names, selector: labels.Everything(), taints: spec.Taints, mandatory: spec.Mandatory,
		startup:      spec.Lifecycle == v1alpha1.LifecycleStartup,
		maxNoExecute: ptr.Deref(spec.MaxNoExecuteNodes, intstr.FromString("20%")), maxTainted: spec.MaxTaintedNodes,
	}
	r.adopts = r.startup || spec.ExistingTaints == v1alpha1.ExistingTaintsAdopt
	var err error
	switch {
	case spec.Nodes.Selector != nil:
		if r.selector, err = metav1.LabelSelectorAsSelector(spec.Nodes.Selector); err != nil {
			return nil, fmt.Errorf("spec.nodes.selector: %w", err)
		}
	case len(r.names) == 0:
		return nil, errors.New("spec.nodes: give names or a selector; for all nodes, write selector: {}")
	}
	if err := validateTaints(r.taints); err != nil {
		return nil, fmt.Errorf("spec.taints: %w", err)
	}
	if r.triggers, err = compileTriggers(spec.When); err != nil {
		return nil, err
	}
	if err := r.checkTriggers(); err != nil {
		return nil, err
	}
	if r.WatchesPods() && r.maxTainted == nil {
		r.maxTainted = new(intstr.FromString("20%"))
	}
	if r.until, err = time.Parse(time.RFC3339, spec.Until); err != nil && spec.Until != "" {
		return nil, fmt.Errorf(`spec.until: %q is not a time: write one such as "2027-01-10T06:00:00Z"`, spec.Until)
	}
	switch {
	case r.startup && len(r.triggers) == 0:
		return nil, errors.New("spec.when: lifecycle Startup needs a when list that says how long the gate holds")
	case !validCap(r.maxNoExecute):
		return nil, errors.New("spec.maxNoExecuteNodes: write a number of nodes such as 3, or a share such as 20%")
	case r.maxTainted != nil && !validCap(*r.maxTainted):
		return nil, errors.New("spec.maxTaintedNodes: write a number of nodes such as 3, or a share such as 50%")
	}
	return r, nil
}

func compileTriggers(when []v1alpha1.Trigger) ([]trigger, error) {
	triggers := make([]trigger, len(when))
	for i, given := range when {
		set := []bool{given.Condition != nil, given.DaemonSetNotReady != nil, given.PodsFailing != nil, given.Window != nil}
		if len(filter.Keep(set, func(is bool) bool { return is })) != 1 {
			return nil, fmt.Errorf("spec.when[%d]: give one of condition, daemonSetNotReady, podsFailing and window", i)
		}
		var err error
		if triggers[i], err = compileTrigger(given); err != nil {
			return nil, fmt.Errorf("spec.when[%d].%w", i, err)
		}
	}
	return triggers, nil
}

// compileTrigger returns an error that starts with the name of a field.
func compileTrigger(given v1alpha1.Trigger) (t trigger, err error) {
	t.condition = given.Condition
	if t.delay, err = given.For.Parse(0); err != nil {
		return t, fmt.Errorf("for: %w", err)
	}
	switch {
	case given.DaemonSetNotReady != nil:
		t.daemonSet = types.NamespacedName{Namespace: given.DaemonSetNotReady.Namespace, Name: given.DaemonSetNotReady.Name}
	case given.PodsFailing != nil:
		if t.podsFailing, err = compilePodsFailing(given.PodsFailing); err != nil {
			return t, fmt.Errorf("podsFailing.%w", err)
		}
	case given.Window != nil:
		parsed, err := window.Parse(*given.Window)
		if err != nil {
			return t, fmt.Errorf("window: %w", err)
		}
		t.window = &parsed
	}
	return t, nil
}

// checkTriggers refuses the triggers that do not go with the rest of the spec.
func (r *Rules) checkTriggers() error {
	switch failing := filter.Keep(r.triggers, func(t trigger) bool { return t.podsFailing != nil }); {
	case len(failing) > 1:
		return errors.New("spec.when: a policy may have only one podsFailing: write a policy for each")
	case len(failing) > 0 && hasNoExecute(r.taints):
		return errors.New("spec.taints: podsFailing never sets NoExecute, which would evict the pods that run well: use NoSchedule")
	case r.startup && slices.ContainsFunc(r.triggers, func(t trigger) bool { return t.podsFailing != nil || t.window != nil }):
		return errors.New("spec.when: podsFailing and window need lifecycle Continuous, because they apply again and again")
	}
	return nil
}

// WatchesPods tells whether the policy has a podsFailing trigger.
func (r *Rules) WatchesPods() bool {
	return r != nil && slices.ContainsFunc(r.triggers, func(t trigger) bool { return t.podsFailing != nil })
}

func validCap(limit intstr.IntOrString) bool {
	nodes, err := intstr.GetScaledValueFromIntOrPercent(&limit, 100, true)
	return err == nil && nodes >= 0
}

// Select tells whether the policy selects a node, and if not, why. Nil Rules select no node.
func (r *Rules) Select(node *corev1.Node) policy.Selection {
	switch {
	case r == nil:
		return policy.Selection{Why: "the policy is invalid"}
	case !policy.Allows(r.names, node.Name):
		return policy.Selection{Why: "its name is not in nodes.names"}
	case !r.selector.Matches(labels.Set(node.Labels)):
		return policy.Selection{Why: "its labels do not match nodes.selector"}
	case !r.mandatory && policy.Ignores(node, v1alpha1.KindTaintPolicy):
		return policy.Selection{OptedOut: true, Why: "it has " + v1alpha1.IgnoreKey}
	}
	return policy.Selection{Selected: true}
}

func (r *Rules) selects(node *corev1.Node) bool { return r.Select(node).Selected }

// DaemonSets lists the DaemonSets that the policy waits for.
func (r *Rules) DaemonSets() (sets []types.NamespacedName) {
	if r == nil {
		return nil
	}
	for _, t := range r.triggers {
		if t.daemonSet.Name != "" && !slices.Contains(sets, t.daemonSet) {
			sets = append(sets, t.daemonSet)
		}
	}
	return sets
}
