package plan

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// taintID is a key and an effect. A node has at most one taint with each ID.
type taintID struct {
	key    string
	effect corev1.TaintEffect
}

func idOf(taint v1alpha1.Taint) taintID { return taintID{string(taint.Key), taint.Effect} }

func (id taintID) compare(other taintID) int {
	return cmp.Or(cmp.Compare(id.key, other.key), cmp.Compare(id.effect, other.effect))
}

func (id taintID) matches(taint corev1.Taint) bool {
	return taint.Key == id.key && taint.Effect == id.effect
}

// in returns the taint with this ID in a list, or nil.
func (id taintID) in(taints []v1alpha1.Taint) *v1alpha1.Taint {
	if i := slices.IndexFunc(taints, func(t v1alpha1.Taint) bool { return idOf(t) == id }); i >= 0 {
		return &taints[i]
	}
	return nil
}

// on returns the taint with this ID on a node, or nil.
func (id taintID) on(node *corev1.Node) *v1alpha1.Taint {
	if i := slices.IndexFunc(node.Spec.Taints, id.matches); i >= 0 {
		return &v1alpha1.Taint{Key: v1alpha1.QualifiedName(id.key), Value: node.Spec.Taints[i].Value, Effect: id.effect}
	}
	return nil
}

func coreTaint(taint v1alpha1.Taint) corev1.Taint {
	return corev1.Taint{Key: string(taint.Key), Value: taint.Value, Effect: taint.Effect}
}

// describe formats taints as kubectl does: key=value:effect.
func describe(taints ...v1alpha1.Taint) string {
	texts := make([]string, len(taints))
	for i, taint := range taints {
		core := coreTaint(taint)
		texts[i] = core.ToString()
	}
	return strings.Join(texts, ", ")
}

func equal(a, b *v1alpha1.Taint) bool { return a == b || a != nil && b != nil && *a == *b }

func hasNoExecute(taints []v1alpha1.Taint) bool {
	return slices.ContainsFunc(taints, func(t v1alpha1.Taint) bool { return t.Effect == corev1.TaintEffectNoExecute })
}

// These patterns repeat the CRD's rules on keys, because records and older stored policies have not passed those rules.
var (
	reservedKeys = regexp.MustCompile(`^(([^/]*\.)?(kubernetes\.io|k8s\.io|karpenter\.sh)/|(ToBeDeletedBy|DeletionCandidateOf)ClusterAutoscaler$)`)
	allowedKeys  = regexp.MustCompile(`^((node-role|(startup|status)-taint\.cluster-autoscaler)\.kubernetes\.io|readiness\.k8s\.io)/`)
)

func managedByOthers(key string) bool {
	return reservedKeys.MatchString(key) && !allowedKeys.MatchString(key)
}

var effects = []corev1.TaintEffect{corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute}

func validateTaints(taints []v1alpha1.Taint) error {
	seen := map[taintID]bool{}
	for _, taint := range taints {
		id := idOf(taint)
		problems := append(validation.IsQualifiedName(id.key), validation.IsValidLabelValue(taint.Value)...)
		switch {
		case len(problems) > 0:
			return fmt.Errorf("taint %q: %s", describe(taint), problems[0])
		case !slices.Contains(effects, taint.Effect):
			return fmt.Errorf("taint %q: the effect must be NoSchedule, PreferNoSchedule or NoExecute", describe(taint))
		case managedByOthers(id.key):
			return fmt.Errorf("taint %q: Kubernetes or an autoscaler manages this key", describe(taint))
		case seen[id]:
			return fmt.Errorf("taint %q: its key and effect are listed twice", describe(taint))
		}
		seen[id] = true
	}
	return nil
}
