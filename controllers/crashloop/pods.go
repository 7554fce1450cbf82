package crashloop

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

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// A looping pod is evicted, or deleted under removal: Delete. So is a steered pod that no node takes.
// +kubebuilder:rbac:groups="",resources=pods/eviction,verbs=create
// +kubebuilder:rbac:groups="",resources=pods,verbs=delete
// A refused eviction is reported with the names of the budgets.
// +kubebuilder:rbac:groups=policy,resources=poddisruptionbudgets,verbs=list
// A pod whose volume is on its node is not steered off it.
// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims;persistentvolumes,verbs=get

// removalTimeout cuts short the client's own retries, which a budget that is not processed yet asks for.
const removalTimeout = 8 * time.Second

// podClient reads and removes the pods of one workload.
type podClient struct {
	cluster  *kubeclient.Cluster
	workload *workload.Workload
}

func (c podClient) live(ctx context.Context, cached *corev1.Pod) (*corev1.Pod, error) {
	pod := &corev1.Pod{}
	if err := c.cluster.Client.Get(ctx, client.ObjectKeyFromObject(cached), pod); client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reading pod %s: %w", cached.Name, err)
	}
	// A pod that was not found has no UID.
	if pod.UID != cached.UID || !workload.Active(pod) {
		return nil, nil
	}
	return pod, nil
}

func (c podClient) remove(ctx context.Context, pod *corev1.Pod, how v1alpha1.Removal, dryRun bool) (string, error) {
	// A StatefulSet's next pod has the same name.
	options := &metav1.DeleteOptions{Preconditions: &metav1.Preconditions{UID: &pod.UID}}
	if dryRun {
		options.DryRun = []string{metav1.DryRunAll}
	}
	target := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name}}
	limited, cancel := context.WithTimeout(ctx, removalTimeout)
	defer cancel()

	var err error
	if how == v1alpha1.RemovalDelete {
		err = c.cluster.Client.Delete(limited, target, &client.DeleteOptions{Preconditions: options.Preconditions, DryRun: options.DryRun})
	} else {
		err = c.cluster.Client.SubResource("eviction").Create(limited, target, &policyv1.Eviction{DeleteOptions: options})
	}
	switch {
	case err == nil:
		return "", nil
	case apierrors.IsNotFound(err) || apierrors.IsConflict(err):
		return "", errPodGone
	case apierrors.HasStatusCause(err, policyv1.DisruptionBudgetCause) || strings.Contains(err.Error(), "more than one PodDisruptionBudget"):
		return budgetRefusal(c.budgets(ctx, pod), err), nil
	// A webhook may refuse with any code. Another 429 is only a busy API server.
	case apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) || apierrors.IsInvalid(err) || strings.Contains(err.Error(), "denied the request"):
		return "its removal was refused: " + err.Error(), nil
	}
	return "", fmt.Errorf("removing pod %s: %w", pod.Name, err)
}

// budgets names the disruption budgets that select a pod, or none if they cannot be listed.
func (c podClient) budgets(ctx context.Context, pod *corev1.Pod) []string {
	var list policyv1.PodDisruptionBudgetList
	if c.cluster.Client.List(ctx, &list, client.InNamespace(pod.Namespace)) != nil {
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

func budgetRefusal(budgets []string, err error) string {
	const ignoreBudgets = "or set removal: Delete on the policy"
	switch len(budgets) {
	case 0:
		return fmt.Sprintf("its eviction was refused (%v): relax the PodDisruptionBudget, %s", err, ignoreBudgets)
	case 1:
		return fmt.Sprintf("PodDisruptionBudget %s forbids its eviction: set unhealthyPodEvictionPolicy: AlwaysAllow on the budget, %s", budgets[0], ignoreBudgets)
	}
	return fmt.Sprintf("PodDisruptionBudgets %s all select it, which forbids any eviction: keep only one, %s", strings.Join(budgets, ", "), ignoreBudgets)
}

// surroundings leaves out what an install without cluster-wide rights may not read.
func (c podClient) surroundings(ctx context.Context, pod *corev1.Pod) (surroundings, error) {
	around := surroundings{fixedNode: c.workload.Template != nil && c.workload.Template.Spec.NodeName != ""}
	var err error
	if around.nodes, err = c.cluster.Nodes.List(ctx, ""); !unreadable(err) && err != nil {
		return around, fmt.Errorf("listing nodes: %w", err)
	}
	for i := range pod.Spec.Volumes {
		source := pod.Spec.Volumes[i].PersistentVolumeClaim
		if source == nil {
			continue
		}
		affinity, err := c.volumeAffinity(ctx, client.ObjectKey{Namespace: pod.Namespace, Name: source.ClaimName})
		if !unreadable(err) && err != nil {
			return around, fmt.Errorf("reading the volume of claim %s: %w", source.ClaimName, err)
		}
		if affinity != nil {
			around.volumes = append(around.volumes, affinity)
		}
	}
	return around, nil
}

func (c podClient) volumeAffinity(ctx context.Context, key client.ObjectKey) (*corev1.NodeSelector, error) {
	var claim corev1.PersistentVolumeClaim
	if err := c.cluster.Client.Get(ctx, key, &claim); err != nil || claim.Spec.VolumeName == "" {
		return nil, err
	}
	var volume corev1.PersistentVolume
	if err := c.cluster.Client.Get(ctx, client.ObjectKey{Name: claim.Spec.VolumeName}, &volume); err != nil || volume.Spec.NodeAffinity == nil {
		return nil, err
	}
	return volume.Spec.NodeAffinity.Required, nil
}

func unreadable(err error) bool {
	return apierrors.IsForbidden(err) || apierrors.IsNotFound(err)
}
