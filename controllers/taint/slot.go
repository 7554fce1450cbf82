package taint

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

// slot is a key and an effect. A node has at most one taint in each.
type slot struct {
	key    string
	effect corev1.TaintEffect
}

func slotOf(taint v1alpha1.Taint) slot { return slot{string(taint.Key), taint.Effect} }

func (s slot) compare(other slot) int {
	return cmp.Or(cmp.Compare(s.key, other.key), cmp.Compare(s.effect, other.effect))
}

func (s slot) holds(taint corev1.Taint) bool { return taint.Key == s.key && taint.Effect == s.effect }

// in returns the taint that a policy or a claim has in this slot, if any.
func (s slot) in(taints []v1alpha1.Taint) *v1alpha1.Taint {
	if i := slices.IndexFunc(taints, func(t v1alpha1.Taint) bool { return slotOf(t) == s }); i >= 0 {
		return &taints[i]
	}
	return nil
}

// on returns the taint that a node has in this slot, if any.
func (s slot) on(node *corev1.Node) *v1alpha1.Taint {
	if i := slices.IndexFunc(node.Spec.Taints, s.holds); i >= 0 {
		return &v1alpha1.Taint{Key: v1alpha1.QualifiedName(s.key), Value: node.Spec.Taints[i].Value, Effect: s.effect}
	}
	return nil
}

func coreTaint(taint v1alpha1.Taint) corev1.Taint {
	return corev1.Taint{Key: string(taint.Key), Value: taint.Value, Effect: taint.Effect}
}

// describe writes taints as kubectl does: key=value:effect.
func describe(taints ...v1alpha1.Taint) string {
	texts := make([]string, len(taints))
	for i, taint := range taints {
		core := coreTaint(taint)
		texts[i] = core.ToString()
	}
	return strings.Join(texts, ", ")
}

func evicts(taints []v1alpha1.Taint) bool {
	return slices.ContainsFunc(taints, func(t v1alpha1.Taint) bool { return t.Effect == corev1.TaintEffectNoExecute })
}

// These repeat the CRD's rules on keys and their prefixes, for records and for objects stored past validation.
var (
	reservedKeys = regexp.MustCompile(`^(([^/]*\.)?(kubernetes\.io|k8s\.io|karpenter\.sh)/|(ToBeDeletedBy|DeletionCandidateOf)ClusterAutoscaler$)`)
	grantedKeys  = regexp.MustCompile(`^((node-role|(startup|status)-taint\.cluster-autoscaler)\.kubernetes\.io|readiness\.k8s\.io)/`)
)

func managedByOthers(key string) bool {
	return reservedKeys.MatchString(key) && !grantedKeys.MatchString(key)
}

var effects = []corev1.TaintEffect{corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute}

// withWholeKeys joins each keyPrefix to its key. It leaves one before a key with a domain to validateTaints.
func withWholeKeys(taints []v1alpha1.Taint) []v1alpha1.Taint {
	whole := slices.Clone(taints)
	for i, taint := range whole {
		if !strings.Contains(string(taint.Key), "/") {
			whole[i].Key, whole[i].KeyPrefix = v1alpha1.QualifiedName(taint.KeyPrefix)+taint.Key, ""
		}
	}
	return whole
}

func validateTaints(taints []v1alpha1.Taint) error {
	seen := map[slot]bool{}
	for _, taint := range taints {
		at := slotOf(taint)
		problems := append(validation.IsQualifiedName(at.key), validation.IsValidLabelValue(taint.Value)...)
		switch {
		case len(problems) > 0:
			return fmt.Errorf("taint %q: %s", describe(taint), problems[0])
		case taint.KeyPrefix != "":
			return fmt.Errorf("taint %q: with keyPrefix %s, write the key without a domain", describe(taint), taint.KeyPrefix)
		case !slices.Contains(effects, taint.Effect):
			return fmt.Errorf("taint %q: the effect must be NoSchedule, PreferNoSchedule or NoExecute", describe(taint))
		case managedByOthers(at.key):
			return fmt.Errorf("taint %q: Kubernetes or an autoscaler manages this key", describe(taint))
		case seen[at]:
			return fmt.Errorf("taint %q: its key and effect are listed twice", describe(taint))
		}
		seen[at] = true
	}
	return nil
}
