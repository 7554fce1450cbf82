package executor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/internal/action"
)

// A pod is evicted, or deleted where a plan says so.
// +kubebuilder:rbac:groups="",resources=pods/eviction,verbs=create
// +kubebuilder:rbac:groups="",resources=pods,verbs=delete
// A refused eviction is reported with the names of the budgets.
// +kubebuilder:rbac:groups=policy,resources=poddisruptionbudgets,verbs=list

// removalTimeout limits the client's own retries. The API server asks for them while a new budget has no status yet.
const removalTimeout = 8 * time.Second

func (e *Executor) removePod(ctx context.Context, removal action.RemovePod) (action.Result, error) {
	pod := removal.Pod
	switch err := e.sendRemoval(ctx, removal); {
	case err == nil:
		if !removal.DryRun {
			e.Cluster.Pods.AssumeDeleted(pod)
		}
		return action.Result{Status: action.Done}, nil
	case apierrors.IsNotFound(err) || apierrors.IsConflict(err):
		return action.Result{Status: action.Gone}, nil
	case apierrors.HasStatusCause(err, policyv1.DisruptionBudgetCause) || strings.Contains(err.Error(), "more than one PodDisruptionBudget"):
		return action.Result{Status: action.Refused, Refusal: &action.Refusal{Err: err, ByBudget: true, Budgets: e.budgetsOf(ctx, pod)}}, nil
	// A webhook may refuse with any code. Any other 429 only means that the API server is busy.
	case apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) || apierrors.IsInvalid(err) || strings.Contains(err.Error(), "denied the request"):
		return action.Result{Status: action.Refused, Refusal: &action.Refusal{Err: err}}, nil
	default:
		return action.Result{}, fmt.Errorf("removing pod %s: %w", pod.Name, err)
	}
}

func (e *Executor) sendRemoval(ctx context.Context, removal action.RemovePod) error {
	ctx, cancel := context.WithTimeout(ctx, removalTimeout)
	defer cancel()
	// The UID is checked because a StatefulSet's next pod has the same name.
	options := &metav1.DeleteOptions{Preconditions: &metav1.Preconditions{UID: &removal.Pod.UID}}
	if removal.DryRun {
		options.DryRun = []string{metav1.DryRunAll}
	}
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: removal.Pod.Namespace, Name: removal.Pod.Name}}
	if removal.Delete {
		return e.Cluster.Client.Delete(ctx, pod, &client.DeleteOptions{Preconditions: options.Preconditions, DryRun: options.DryRun})
	}
	return e.Cluster.Client.SubResource("eviction").Create(ctx, pod, &policyv1.Eviction{DeleteOptions: options})
}

// budgetsOf names the PodDisruptionBudgets that select a pod, or none if they cannot be listed.
func (e *Executor) budgetsOf(ctx context.Context, pod *corev1.Pod) []string {
	var list policyv1.PodDisruptionBudgetList
	if e.Cluster.Client.List(ctx, &list, client.InNamespace(pod.Namespace)) != nil {
		return nil
	}
	var names []string
	for i := range list.Items {
		budget := &list.Items[i]
		if selector, err := metav1.LabelSelectorAsSelector(budget.Spec.Selector); err == nil && selector.Matches(labels.Set(pod.Labels)) {
			names = append(names, budget.Name)
		}
	}
	slices.Sort(names)
	return names
}
