package migrate

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// taints creates one policy for each rule, because each rule has its own selector.
func (c *conversion) taints() error {
	taken := map[string]bool{}
	for _, label := range slices.Sorted(maps.Keys(c.Spec.LabelRules)) {
		from := fmt.Sprintf("spec.labelRules[%s]", label)
		selector, err := labels.ConvertSelectorToLabelsMap(label)
		if err != nil || len(selector) != 1 {
			return fmt.Errorf("%s: write the label as key=value, such as category=gpu", from)
		}
		pair, effect, found := strings.Cut(c.Spec.LabelRules[label], ":")
		if !found {
			return fmt.Errorf("%s: %q has no effect: write key=value:Effect or key:Effect", from, c.Spec.LabelRules[label])
		}
		key, value, _ := strings.Cut(pair, "=")
		taint := v1alpha1.Taint{
			Key: v1alpha1.QualifiedName(strings.TrimSpace(key)), Value: strings.TrimSpace(value), Effect: corev1.TaintEffect(strings.TrimSpace(effect)),
		}

		policy := &v1alpha1.TaintPolicy{ObjectMeta: c.meta(c.namespace), Spec: v1alpha1.TaintPolicySpec{
			Nodes:  v1alpha1.NodeSelector{Selector: &metav1.LabelSelector{MatchLabels: selector}},
			Taints: []v1alpha1.Taint{taint}, ExistingTaints: v1alpha1.ExistingTaintsAdopt,
		}}
		if policy.Name += "-" + slug(label); taken[policy.Name] {
			policy.Name += fmt.Sprintf("-%.3x", sha256.Sum256([]byte(label)))
		}
		taken[policy.Name] = true
		differences := []string{"It adopts this taint on matching nodes, whoever set it, and lifts it when the label or this policy goes."}
		if taint.Effect == corev1.TaintEffectNoExecute {
			differences = append(differences, "While more than 20% of all nodes call for NoExecute, no further node gets it. See maxNoExecuteNodes.")
		}
		c.add(from, policy, differences...)
	}
	return nil
}

var invalidNameCharacters = regexp.MustCompile(`[^a-z0-9]+`)

func slug(label string) string {
	const longest = 100
	name := invalidNameCharacters.ReplaceAllString(strings.ToLower(label), "-")
	return strings.Trim(name[:min(len(name), longest)], "-")
}
