package workload

import (
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"shipkeeper.dev/shipkeeper/internal/kube"
)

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
	step, paused := currentStep(rollout), kube.NestedString(rollout, "status", "phase") == "Paused"
	_, timed, _ := unstructured.NestedFieldNoCopy(step.Object, "pause", "duration")
	delay, _, _ := unstructured.NestedInt64(rollout.Object, "spec", "strategy", "blueGreen", "autoPromotionSeconds")
	inStep := slices.ContainsFunc([]string{"analysis", "experiment", "plugin"}, func(kind string) bool { return step.Object[kind] != nil })
	inAnalysis := slices.ContainsFunc([]string{"prePromotionAnalysisRunStatus", "postPromotionAnalysisRunStatus"}, func(run string) bool {
		phase := kube.NestedString(rollout, "status", "blueGreen", run, "status")
		return phase == "Pending" || phase == "Running"
	})
	return ArgoStatus{
		Paused:         paused,
		Waiting:        paused || !aborted && (inStep || inAnalysis),
		NeedsPromotion: paused && !timed && delay == 0 && !inAnalysis,
		Aborted:        aborted,
		HasStepsLeft:   !promoted && kube.NestedString(rollout, "status", "currentPodHash") != w.StableRevision(),
	}
}

// StableRevision returns the revision that an Argo Rollout last finished rolling out, or "".
func (w *Workload) StableRevision() string {
	if rollout, ok := w.Object.(*unstructured.Unstructured); ok {
		return kube.NestedString(rollout, "status", "stableRS")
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

func (w *Workload) viewRollout(rollout *unstructured.Unstructured) {
	if template, err := TemplateOf(rollout); err == nil && len(template.Spec.Containers) > 0 {
		w.Template, w.TemplateHash, w.SettingsHash = template, kube.HashTemplate(template), kube.HashSettings(template.Spec)
		w.setUnprobed(kube.UnprobedIn(&template.Spec), minReadySeconds(rollout))
	}
	if replicas, found, _ := unstructured.NestedInt64(rollout.Object, "spec", "replicas"); found {
		w.Replicas = int32(replicas)
	}
	w.Paused, _, _ = unstructured.NestedBool(rollout.Object, "spec", "paused")
	// Argo writes the observed generations as strings.
	w.Observed = kube.NestedString(rollout, "status", "observedGeneration") == strconv.FormatInt(rollout.GetGeneration(), 10)
	w.RolledOut = w.Observed && kube.NestedString(rollout, "status", "phase") == "Healthy"
}

// UseTemplateOf gives a Rollout the template of the Deployment that its workloadRef names.
func (w *Workload) UseTemplateOf(from *Workload) {
	w.TemplateFrom, w.Template, w.TemplateHash, w.SettingsHash = from, from.Template, from.TemplateHash, from.SettingsHash
	if rollout, ok := w.Object.(*unstructured.Unstructured); ok {
		w.setUnprobed(kube.Unprobed(from.Object), minReadySeconds(rollout))
	}
}

func minReadySeconds(rollout *unstructured.Unstructured) int64 {
	seconds, _, _ := unstructured.NestedInt64(rollout.Object, "spec", "minReadySeconds")
	return seconds
}

// ReferencedDeployment returns the Deployment that a Rollout's workloadRef names, if it names one.
func ReferencedDeployment(rollout *unstructured.Unstructured) (kube.Ref, bool) {
	kind := schema.FromAPIVersionAndKind(kube.NestedString(rollout, "spec", "workloadRef", "apiVersion"), kube.NestedString(rollout, "spec", "workloadRef", "kind"))
	return kube.NewRef(Deployment, rollout.GetNamespace(), kube.NestedString(rollout, "spec", "workloadRef", "name")), kind.GroupKind() == Deployment
}
