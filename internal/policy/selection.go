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

// selection is the parsed form of a WorkloadScope.
type selection struct {
	v1alpha1.WorkloadSelector
	// namespaces is nil for a policy that stays in its own namespace.
	namespaces labels.Selector
	pods       labels.Selector
	// uncertain is true if a selector cannot be evaluated, and stands as one that matches everything.
	uncertain bool
}

// newSelection also returns a selection with an error: all that the policy might select.
func newSelection(p v1alpha1.Policy) (selection, error) {
	s := selection{pods: labels.Everything()}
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
	s.uncertain = err != nil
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
	return e.selection.namespaces != nil
}

// Uncertain tells whether the policy's selectors cannot be evaluated. It is then stalled, and counts as selecting
// all that it might, so that no record is dropped and no weaker policy takes its workloads over.
func (e *Entry[P, R]) Uncertain() bool {
	return e.selection.uncertain
}

// withoutNamespaceLabels returns the policy as it stands while a namespace's labels cannot be read.
func (e *Entry[P, R]) withoutNamespaceLabels(cause error) *Entry[P, R] {
	stalled := *e
	stalled.selection.namespaces, stalled.selection.uncertain = labels.Everything(), true
	stalled.Stall = cmp.Or(e.Stall, &Stall{Reason: v1alpha1.ReasonMissingPermission, Message: cause.Error()})
	return &stalled
}

// Reaches tells whether the policy applies in a namespace. The labels matter only if it SelectsNamespaces.
func (e *Entry[P, R]) Reaches(namespace string, namespaceLabels labels.Set) bool {
	own := namespace == e.Key.Namespace
	if !e.SelectsNamespaces() {
		return own
	}
	return e.Counts() && (own || !reserved(namespace)) && e.selection.namespaces.Matches(namespaceLabels)
}

// Covers tells whether the policy may act on one pod of a workload that it selects.
func (e *Entry[P, R]) Covers(pod *corev1.Pod) bool {
	return e.selectsPod(pod) && !e.optedOut(pod)
}

func (e *Entry[P, R]) selectsPod(pod metav1.Object) bool {
	return pod.GetLabels()[OwnLabel] != OwnLabelValue && e.selection.pods.Matches(labels.Set(pod.GetLabels()))
}

func (e *Entry[P, R]) optedOut(object metav1.Object) bool {
	_, labelled := object.GetLabels()[string(e.selection.OptOutLabel)]
	return labelled || Ignores(object, e.Policy.PolicyKind())
}

// Verdict is how a policy stands to a workload in a namespace that it reaches.
type Verdict struct {
	Selected bool
	OptedOut bool
	// Why says what keeps the workload from being selected.
	Why string
}

// MatchWorkload returns how the policies that reach a workload stand to it, or to a pod of it that is being admitted.
// One that is not allowed where it is ranks last: it displaces no other, and its records and pins stay.
func MatchWorkload[P v1alpha1.Policy, R any](reaching []*Entry[P, R], w *workload.Workload, newPod *corev1.Pod) Match[P, R] {
	match := NewMatch(w.Namespace, reaching, func(e *Entry[P, R]) Verdict { return e.Judge(w, newPod) })
	var refused []*Entry[P, R]
	for _, e := range reaching {
		if !e.Counts() && e.Judge(w, newPod).Selected {
			refused = append(refused, e)
		}
	}
	match.Ranked = append(match.Ranked, Rank(w.Namespace, refused)...)
	return match
}

// Judge matches a workload. A pod that is being admitted stands in for the template and the other pods.
func (e *Entry[P, R]) Judge(w *workload.Workload, newPod *corev1.Pod) Verdict {
	s := &e.selection
	switch {
	case len(s.Kinds) > 0 && !HasKind(s.Kinds, w.GroupKind()):
		return Verdict{Why: "its kind is not in workloads.kinds"}
	case !Allows(s.Names, w.Name):
		return Verdict{Why: "its name is not in workloads.names"}
	case MatchesAny(s.ExcludeNames, w.Name):
		return Verdict{Why: "its name is in workloads.excludeNames"}
	}
	pods := e.selectedPods(w, newPod)
	switch {
	case len(pods) == 0:
		return Verdict{Why: "its pods do not match workloads.podSelector, or are Shipkeeper's own"}
	case e.optedOut(w.Object):
		return Verdict{OptedOut: true, Why: "it has " + e.optOutKey(w.Object)}
	case !slices.ContainsFunc(pods, func(pod metav1.Object) bool { return !e.optedOut(pod) }):
		return Verdict{OptedOut: true, Why: "its pods have " + e.optOutKey(pods[0])}
	}
	return Verdict{Selected: true}
}

// selectedPods returns what speaks for the workload's pods: the template where it can, as some labels are on pods alone.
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
	if Ignores(object, e.Policy.PolicyKind()) {
		return v1alpha1.IgnoreKey
	}
	return "the label " + string(e.selection.OptOutLabel)
}
