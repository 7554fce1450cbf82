package workloadclient

import (
	"context"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

var experiment = schema.GroupKind{Group: workload.Rollout.Group, Kind: "Experiment"}

// workloadRefIndex finds the Rollouts that take their template from a Deployment.
const workloadRefIndex = "workloadRef"

func indexWorkloadRef(rollout *unstructured.Unstructured) []string {
	if ref, found := workload.ReferencedDeployment(rollout); found {
		return []string{parentKey(ref)}
	}
	return nil
}

// followWorkloadRef links a Rollout and the Deployment that holds its template, from either side.
func (r *Reader) followWorkloadRef(ctx context.Context, w *workload.Workload) error {
	switch o := w.Object.(type) {
	case *appsv1.Deployment:
		rollouts, err := r.cluster.Rollouts.ByIndex(ctx, workloadRefIndex, parentKey(w.Ref))
		if sortByName(rollouts); len(rollouts) > 0 {
			w.TemplateFor = rollouts[0].GetName()
		}
		// Without the permission to read Rollouts, nothing can be done to one, so the Deployment is treated as a workload of
		// its own.
		if !apierrors.IsForbidden(err) {
			return err
		}
	case *unstructured.Unstructured:
		ref, found := workload.ReferencedDeployment(o)
		if !found {
			return nil
		}
		deployment, err := r.cluster.Deployments.Get(ctx, ref.Namespace, ref.Name)
		if err != nil {
			return client.IgnoreNotFound(err)
		}
		from := workload.New(deployment)
		w.UseTemplateOf(from)
		w.Observed = w.Observed && kube.NestedString(o, "status", "workloadObservedGeneration") == strconv.FormatInt(deployment.Generation, 10)
		w.RolledOut = w.RolledOut && w.Observed
	}
	return nil
}

// sharingTemplate names the workloads at the other end of a changed object's workloadRef.
func (r *Reader) sharingTemplate(ctx context.Context, before, after client.Object) []kube.Ref {
	var refs []kube.Ref
	if _, isDeployment := after.(*appsv1.Deployment); isDeployment {
		// Rollouts that cannot be read cannot be reconciled either.
		rollouts, _ := r.cluster.Rollouts.ByIndex(ctx, workloadRefIndex, parentKey(kube.RefOf(after)))
		for _, rollout := range rollouts {
			refs = append(refs, kube.RefOf(rollout))
		}
	}
	for _, object := range []client.Object{before, after} {
		if rollout, isRollout := object.(*unstructured.Unstructured); isRollout {
			if ref, found := workload.ReferencedDeployment(rollout); found {
				refs = append(refs, ref)
			}
		}
	}
	return refs
}

// experimentRollout returns the Rollout whose Experiment owns object, or else object. Argo starts such an
// Experiment's name with the Rollout's name and revision, so no permission to read Experiments is needed.
func (r *Reader) experimentRollout(ctx context.Context, object client.Object) (client.Object, error) {
	owner := metav1.GetControllerOfNoCopy(object)
	if owner == nil || workload.OwnerKind(owner) != experiment {
		return object, nil
	}
	rollouts, err := r.cluster.Rollouts.List(ctx, object.GetNamespace())
	for _, rollout := range rollouts {
		if strings.HasPrefix(owner.Name, rollout.GetName()+"-"+kube.NestedString(rollout, "status", "currentPodHash")+"-") {
			return rollout, nil
		}
	}
	return object, err
}
