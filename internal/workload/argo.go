package workload

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/internal/kube"
)

var experiment = schema.GroupKind{Group: Rollout.Group, Kind: "Experiment"}

// ArgoStatus is how far an Argo Rollout has come with its current template.
type ArgoStatus struct {
	// Paused is true at a pause of any kind.
	Paused bool
	// Waiting is true at a pause, an analysis, an experiment or a plugin step, all of which take a time of their own.
	Waiting bool
	// NeedsPromotion is true at a pause that only a person ends.
	NeedsPromotion bool
	// Aborted is true once Argo has given up on the template.
	Aborted bool
	// HasStepsLeft is true until the template is the stable one, or a full promotion has been asked for.
	HasStepsLeft bool
}

// Argo is empty for another kind, and until Argo has seen the template.
func (w *Workload) Argo() ArgoStatus {
	rollout, ok := w.Object.(*unstructured.Unstructured)
	if !ok || !w.Observed {
		return ArgoStatus{}
	}
	aborted, _, _ := unstructured.NestedBool(rollout.Object, "status", "abort")
	promoted, _, _ := unstructured.NestedBool(rollout.Object, "status", "promoteFull")
	step, paused := currentStep(rollout), text(rollout, "status", "phase") == "Paused"
	_, timed, _ := unstructured.NestedFieldNoCopy(step.Object, "pause", "duration")
	delay, _, _ := unstructured.NestedInt64(rollout.Object, "spec", "strategy", "blueGreen", "autoPromotionSeconds")
	inStep := slices.ContainsFunc([]string{"analysis", "experiment", "plugin"}, func(kind string) bool { return step.Object[kind] != nil })
	inAnalysis := slices.ContainsFunc([]string{"prePromotionAnalysisRunStatus", "postPromotionAnalysisRunStatus"}, func(run string) bool {
		phase := text(rollout, "status", "blueGreen", run, "status")
		return phase == "Pending" || phase == "Running"
	})
	return ArgoStatus{
		Paused:         paused,
		Waiting:        paused || !aborted && (inStep || inAnalysis),
		NeedsPromotion: paused && !timed && delay == 0 && !inAnalysis,
		Aborted:        aborted,
		HasStepsLeft:   !promoted && text(rollout, "status", "currentPodHash") != w.StableRevision(),
	}
}

// StableRevision returns the revision that an Argo Rollout last finished rolling out, or "".
func (w *Workload) StableRevision() string {
	if rollout, ok := w.Object.(*unstructured.Unstructured); ok {
		return text(rollout, "status", "stableRS")
	}
	return ""
}

// IsExperiment tells whether a new pod of a Rollout belongs to one of its Experiments, not to one of its ReplicaSets.
func (w *Workload) IsExperiment(pod *corev1.Pod) bool {
	owner := metav1.GetControllerOfNoCopy(pod)
	return w.GroupKind() == Rollout && owner != nil &&
		!slices.ContainsFunc(w.ReplicaSets, func(set *appsv1.ReplicaSet) bool { return set.UID == owner.UID })
}

// currentStep is empty unless a canary is at one of its steps.
func currentStep(rollout *unstructured.Unstructured) (step unstructured.Unstructured) {
	steps, _, _ := unstructured.NestedSlice(rollout.Object, "spec", "strategy", "canary", "steps")
	if i, found, _ := unstructured.NestedInt64(rollout.Object, "status", "currentStepIndex"); found && i >= 0 && i < int64(len(steps)) {
		step.Object, _ = steps[i].(map[string]any)
	}
	return step
}

func text(object *unstructured.Unstructured, path ...string) string {
	value, _, _ := unstructured.NestedString(object.Object, path...)
	return value
}

func (w *Workload) viewRollout(rollout *unstructured.Unstructured) {
	if template, err := TemplateOf(rollout); err == nil && len(template.Spec.Containers) > 0 {
		w.Template, w.TemplateHash, w.SettingsHash = template, kube.HashTemplate(template), kube.HashSettings(template.Spec)
	}
	if replicas, found, _ := unstructured.NestedInt64(rollout.Object, "spec", "replicas"); found {
		w.Replicas = int32(replicas)
	}
	w.Paused, _, _ = unstructured.NestedBool(rollout.Object, "spec", "paused")
	// Argo writes the observed generations as strings.
	w.Observed = text(rollout, "status", "observedGeneration") == strconv.FormatInt(rollout.GetGeneration(), 10)
	w.RolledOut = w.Observed && text(rollout, "status", "phase") == "Healthy"
}

// workloadRefIndex finds the Rollouts that take their template from a Deployment.
const workloadRefIndex = "workloadRef"

// ReferencedDeployment returns the Deployment that a Rollout's workloadRef names, if it names one.
func ReferencedDeployment(rollout *unstructured.Unstructured) (kube.Ref, bool) {
	kind := schema.FromAPIVersionAndKind(text(rollout, "spec", "workloadRef", "apiVersion"), text(rollout, "spec", "workloadRef", "kind"))
	return kube.NewRef(Deployment, rollout.GetNamespace(), text(rollout, "spec", "workloadRef", "name")), kind.GroupKind() == Deployment
}

func indexWorkloadRef(rollout *unstructured.Unstructured) []string {
	if ref, found := ReferencedDeployment(rollout); found {
		return []string{parentKey(ref)}
	}
	return nil
}

// followWorkloadRef links a Rollout and the Deployment that holds its template, from either side.
func (r *Reader) followWorkloadRef(ctx context.Context, w *Workload) error {
	switch o := w.Object.(type) {
	case *appsv1.Deployment:
		rollouts, err := r.cluster.Rollouts.ByIndex(ctx, workloadRefIndex, parentKey(w.Ref))
		if sortByName(rollouts); len(rollouts) > 0 {
			w.TemplateFor = rollouts[0].GetName()
		}
		// Whoever may not read Rollouts cannot act on one, so the Deployment stands by itself.
		if !apierrors.IsForbidden(err) {
			return err
		}
	case *unstructured.Unstructured:
		ref, found := ReferencedDeployment(o)
		if !found {
			return nil
		}
		deployment, err := r.cluster.Deployments.Get(ctx, ref.Namespace, ref.Name)
		if err != nil {
			return client.IgnoreNotFound(err)
		}
		from := New(deployment)
		w.TemplateFrom, w.Template, w.TemplateHash, w.SettingsHash = from, from.Template, from.TemplateHash, from.SettingsHash
		w.Observed = w.Observed && text(o, "status", "workloadObservedGeneration") == strconv.FormatInt(deployment.Generation, 10)
		w.RolledOut = w.RolledOut && w.Observed
	}
	return nil
}

// sharingTemplate names the workloads at the other end of a changed object's workloadRef.
func (r *Reader) sharingTemplate(ctx context.Context, before, after client.Object) []kube.Ref {
	var refs []kube.Ref
	if _, isDeployment := after.(*appsv1.Deployment); isDeployment {
		// Rollouts that cannot be read cannot be reconciled either.
		rollouts, _ := r.cluster.Rollouts.ByIndex(ctx, workloadRefIndex, parentKey(refOf(after)))
		for _, rollout := range rollouts {
			refs = append(refs, refOf(rollout))
		}
	}
	for _, object := range []client.Object{before, after} {
		if rollout, isRollout := object.(*unstructured.Unstructured); isRollout {
			if ref, found := ReferencedDeployment(rollout); found {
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
	if owner == nil || kindOf(owner) != experiment {
		return object, nil
	}
	rollouts, err := r.cluster.Rollouts.List(ctx, object.GetNamespace())
	for _, rollout := range rollouts {
		if strings.HasPrefix(owner.Name, rollout.GetName()+"-"+text(rollout, "status", "currentPodHash")+"-") {
			return rollout, nil
		}
	}
	return object, err
}

// An ImageWatch has Argo skip a Rollout's steps on the way back from a bad image.
// +kubebuilder:rbac:groups=argoproj.io,resources=rollouts/status,verbs=patch

// PromoteFully has Argo skip a Rollout's remaining steps, as `kubectl argo rollouts promote --full` does.
// It fails with a Conflict if the Rollout has changed since w was read.
func (r *Reader) PromoteFully(ctx context.Context, w *Workload) error {
	rollout, ok := w.Object.DeepCopyObject().(*unstructured.Unstructured)
	if !ok {
		return errors.New("only an Argo Rollout has steps to skip")
	}
	patch := fmt.Appendf(nil, `{"metadata":{"resourceVersion":%q},"status":{"promoteFull":true}}`, rollout.GetResourceVersion())
	if err := r.cluster.Client.Status().Patch(ctx, rollout, client.RawPatch(types.MergePatchType, patch)); err != nil {
		return fmt.Errorf("skipping the steps of %s: %w", w.Ref, err)
	}
	r.cluster.Rollouts.Assume(rollout)
	return nil
}
