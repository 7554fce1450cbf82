package crashloop

import (
	"context"
	"slices"
	"strconv"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
)

func (w *world) write(effect func()) error {
	if err := w.fault(); err != nil {
		return err
	}
	effect()
	return w.fault()
}

func (w *world) save(_ context.Context, record *v1alpha1.CrashLoopRecord) error {
	return w.write(func() { w.record, w.saves = record.DeepCopy(), w.saves+1 })
}

func (w *world) claim(ctx context.Context, record *v1alpha1.CrashLoopRecord) (bool, error) {
	if w.noSlot {
		return false, nil
	}
	err := w.save(ctx, record)
	return err == nil, err
}

func (w *world) announce(_ context.Context, e event) { w.reasons = append(w.reasons, e.reason) }

func (w *world) live(_ context.Context, pod *corev1.Pod) (*corev1.Pod, error) {
	if !slices.Contains(w.cluster, pod) {
		return nil, nil
	}
	return pod, nil
}

// renew plans in its first step, asks the provider in its second, and is done in its third.
func (w *world) renew(_ context.Context, _ *corev1.Pod, state *v1alpha1.SecretRecord) (action.SecretRenewal, error) {
	in := func(phase v1alpha1.SecretPhase) *v1alpha1.SecretRecord {
		return &v1alpha1.SecretRecord{Secrets: []v1alpha1.SecretProgress{{Name: "db", Phase: phase}}}
	}
	switch {
	case state == nil:
		return action.SecretRenewal{State: in(v1alpha1.SecretRefresh)}, nil
	case state.Secrets[0].Phase == v1alpha1.SecretRefresh:
		Expect(w.record.Attempt.Secrets).To(Equal(state), "a refresh is saved before it is asked for")
		return action.SecretRenewal{State: in(v1alpha1.SecretRefreshing), RequeueAfter: tick}, w.write(func() { w.renewals++ })
	}
	return action.SecretRenewal{State: in(v1alpha1.SecretDone), Done: true}, nil
}

func (w *world) changedInputs(_ context.Context, _ *corev1.Pod, before v1alpha1.Fingerprints) ([]string, v1alpha1.Fingerprints, error) {
	now := v1alpha1.Fingerprints{{Kind: "ConfigMap", Name: "settings", Digest: strconv.Itoa(w.settings)}}
	if len(before) > 0 && before[0] != now[0] {
		return []string{"ConfigMap settings"}, now, nil
	}
	return nil, now, nil
}

func (w *world) place(_ context.Context, pod *corev1.Pod, failed []string) (placement, error) {
	if !w.rules.steer {
		return placement{}, nil
	}
	return choosePlacement(pod, failed, surroundings{nodes: namedNodes(w.nodes...)}), nil
}

// remove checks what must hold of every removal, in every spec.
func (w *world) remove(_ context.Context, pod *corev1.Pod, how v1alpha1.Removal, dryRun bool) (string, error) {
	if how == v1alpha1.RemovalEvict && w.refusal != "" {
		return w.refusal, nil
	}
	if dryRun {
		return "", nil
	}
	ran := pod.Spec.NodeName != ""
	if ran {
		Expect(w.record.Attempt).To(And(HaveField("Phase", v1alpha1.PhaseRemoving), HaveField("PodUID", pod.UID), HaveField("Blocked", "")))
		Expect(pod.Status.ContainerStatuses[0]).To(And(HaveField("Ready", false), HaveField("RestartCount", BeNumerically(">=", w.rules.restartThreshold))))
		Expect(w.now).To(BeTemporally(">=", w.judgingUntil))
	} else {
		Expect(steeredFor(pod, w.record.Attempt)).To(BeTrueBecause("a Pending pod is deleted only if it was steered"))
	}
	return "", w.write(func() {
		w.cluster = keep(w.cluster, func(other *corev1.Pod) bool { return other != pod })
		if ran {
			w.removals = append(w.removals, removal{at: w.now, pod: pod})
		}
	})
}

func namedNodes(names ...string) []*corev1.Node {
	var nodes []*corev1.Node
	for _, name := range names {
		nodes = append(nodes, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelHostname: name}}})
	}
	return nodes
}
