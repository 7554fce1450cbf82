package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// The label on the operator's own pods. The pod webhook's objectSelector leaves out the same pods.
const (
	OwnLabel      = "app.kubernetes.io/name"
	OwnLabelValue = "shipkeeper"
)

// selectors is the parsed form of a WorkloadScope.
type selectors struct {
	v1alpha1.WorkloadSelector
	// namespaces is nil for a policy that stays in its own namespace.
	namespaces labels.Selector
	pods       labels.Selector
	// unknown is true if a selector cannot be evaluated. It is then treated as matching everything.
	unknown bool
}

// parseSelectors returns selectors even with an error. They then match everything that the policy might select.
func parseSelectors(p v1alpha1.Policy) (selectors, error) {
	s := selectors{pods: labels.Everything()}
	scoped, ok := p.(v1alpha1.WorkloadPolicy)
	if !ok {
		return s, nil
	}
	scope := scoped.Scope()
	if scope.Workloads != nil {
		s.WorkloadSelector = *scope.Workloads
	}
	var podsErr, namespacesErr error
	if s.PodSelector != nil {
		s.pods, podsErr = parseSelector("spec.workloads.podSelector", s.PodSelector)
	}
	if scope.NamespaceSelector != nil {
		s.namespaces, namespacesErr = parseSelector("spec.namespaceSelector", scope.NamespaceSelector)
	}
	err := cmp.Or(podsErr, namespacesErr)
	s.unknown = err != nil
	return s, err
}

func parseSelector(field string, given *metav1.LabelSelector) (labels.Selector, error) {
	parsed, err := metav1.LabelSelectorAsSelector(given)
	if err != nil {
		return labels.Everything(), fmt.Errorf("%s: %w", field, err)
	}
	return parsed, nil
}

// Ignores tells whether an object opts out of a kind, through shipkeeper.dev/ignore as a label or an annotation.
func Ignores(object metav1.Object, kind string) bool {
	for _, value := range []string{object.GetLabels()[v1alpha1.IgnoreKey], object.GetAnnotations()[v1alpha1.IgnoreKey]} {
		for item := range strings.SplitSeq(value, ",") {
			if item = strings.TrimSpace(item); strings.EqualFold(item, "true") || strings.EqualFold(item, kind) {
				return true
			}
		}
	}
	return false
}

// SelectsNamespaces tells whether the policy has a namespaceSelector.
func (e *Entry[P, R]) SelectsNamespaces() bool {
	return e.selectors.namespaces != nil
}

// SelectorUnknown tells whether the policy's selectors cannot be evaluated. The policy is then stalled. It counts as
// selecting everything that it might, so that no record is dropped and no weaker policy takes over its workloads.
func (e *Entry[P, R]) SelectorUnknown() bool {
	return e.selectors.unknown
}

// WithoutNamespaceLabels returns a stalled copy of the policy, for use while a namespace's labels cannot be read.
func (e *Entry[P, R]) WithoutNamespaceLabels(cause error) *Entry[P, R] {
	stalled := *e
	stalled.selectors.namespaces, stalled.selectors.unknown = labels.Everything(), true
	stalled.Stall = cmp.Or(e.Stall, &Stall{Reason: v1alpha1.ReasonMissingPermission, Message: cause.Error()})
	return &stalled
}

// Reaches tells whether the policy applies in a namespace. The labels matter only if it SelectsNamespaces.
func (e *Entry[P, R]) Reaches(namespace string, namespaceLabels labels.Set) bool {
	own := namespace == e.Key.Namespace
	if !e.SelectsNamespaces() {
		return own
	}
	return e.AllowedInNamespace() && (own || !Reserved(namespace)) && e.selectors.namespaces.Matches(namespaceLabels)
}

// Covers tells whether the policy may act on one pod of a workload that it selects.
func (e *Entry[P, R]) Covers(pod *corev1.Pod) bool {
	return e.selectsPod(pod) && !e.optedOut(pod)
}

func (e *Entry[P, R]) selectsPod(pod metav1.Object) bool {
	return pod.GetLabels()[OwnLabel] != OwnLabelValue && e.selectors.pods.Matches(labels.Set(pod.GetLabels()))
}

func (e *Entry[P, R]) optedOut(object metav1.Object) bool {
	_, labelled := object.GetLabels()[string(e.selectors.OptOutLabel)]
	return labelled || e.ignoredBy(object)
}

func (e *Entry[P, R]) ignoredBy(object metav1.Object) bool {
	return !e.Mandatory() && Ignores(object, e.Policy.PolicyKind())
}

// Selection says whether a policy selects a workload in a namespace that it reaches.
type Selection struct {
	Selected bool
	OptedOut bool
	// Why says what keeps the workload from being selected.
	Why string
}

// MatchWorkload finds the policies that select a workload, or a pod of it that is being admitted. A policy that is not
// allowed in its namespace ranks last: it supersedes no other, and its records and pins are kept.
func MatchWorkload[P v1alpha1.Policy, R any](reaching []*Entry[P, R], w *workload.Workload, newPod *corev1.Pod) Match[P, R] {
	match := NewMatch(w.Namespace, reaching, func(e *Entry[P, R]) Selection { return e.Select(w, newPod) })
	var refused []*Entry[P, R]
	for _, e := range reaching {
		if !e.AllowedInNamespace() && e.Select(w, newPod).Selected {
			refused = append(refused, e)
		}
	}
	match.Ranked = append(match.Ranked, Rank(w.Namespace, refused)...)
	return match
}

// Select tells whether the policy selects a workload. For a pod that is being admitted, it looks at that pod in place of the
// template and the other pods.
func (e *Entry[P, R]) Select(w *workload.Workload, newPod *corev1.Pod) Selection {
	s := &e.selectors
	switch {
	case len(s.Kinds) > 0 && !HasKind(s.Kinds, w.GroupKind()):
		return Selection{Why: "its kind is not in workloads.kinds"}
	case !Allows(s.Names, w.Name):
		return Selection{Why: "its name is not in workloads.names"}
	case MatchesAny(s.ExcludeNames, w.Name):
		return Selection{Why: "its name is in workloads.excludeNames"}
	}
	pods := e.selectedPods(w, newPod)
	switch {
	case len(pods) == 0:
		return Selection{Why: "its pods do not match workloads.podSelector, or are Shipkeeper's own"}
	case e.optedOut(w.Object):
		return Selection{OptedOut: true, Why: "it has " + e.optOutKey(w.Object)}
	case !slices.ContainsFunc(pods, func(pod metav1.Object) bool { return !e.optedOut(pod) }):
		return Selection{OptedOut: true, Why: "its pods have " + e.optOutKey(pods[0])}
	}
	return Selection{Selected: true}
}

// selectedPods returns the template if it matches the pod selector. Otherwise it returns the pods that match, because some
// labels are only on pods.
func (e *Entry[P, R]) selectedPods(w *workload.Workload, newPod *corev1.Pod) []metav1.Object {
	pods := w.Pods
	if newPod != nil {
		pods = []*corev1.Pod{newPod}
	} else if w.Template != nil && e.selectsPod(w.Template) {
		return []metav1.Object{w.Template}
	}
	var selected []metav1.Object
	for _, pod := range pods {
		if e.selectsPod(pod) {
			selected = append(selected, pod)
		}
	}
	return selected
}

func (e *Entry[P, R]) optOutKey(object metav1.Object) string {
	if e.ignoredBy(object) {
		return v1alpha1.IgnoreKey
	}
	return "the label " + string(e.selectors.OptOutLabel)
}
