package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
)

// WatchesConditions tells whether the policy has a condition trigger.
func (r *Rules) WatchesConditions() bool {
	return slices.ContainsFunc(r.triggers, func(t trigger) bool { return t.condition != nil })
}

// UnreportedCondition points out a trigger's condition that none of the selected nodes has, as after a misspelling.
// It returns "" if there is no such condition, or no such node.
func (r *Rules) UnreportedCondition(nodes []*corev1.Node) string {
	for _, t := range r.triggers {
		if t.condition == nil {
			continue
		}
		reported, selected := sets.New[string](), false
		for _, node := range nodes {
			if reported.Has(t.condition.Type) {
				break
			}
			if r.selects(node) {
				selected = true
				for _, c := range node.Status.Conditions {
					reported.Insert(string(c.Type))
				}
			}
		}
		if selected && !reported.Has(t.condition.Type) {
			return fmt.Sprintf("No selected node reports the condition %s: check its spelling, and that whatever sets it is running. The nodes report %s",
				t.condition.Type, cmp.Or(strings.Join(sets.List(reported), ", "), "none"))
		}
	}
	return ""
}
