package plan

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// Release edits a node as if the policies of the chosen claims had been deleted, and returns the taints that this
// removes. A taint stays if another claim shares it, or if its deletionPolicy is Keep.
// If the record is unreadable, Release returns ReadRecord's error and leaves the node unchanged.
func Release(node *corev1.Node, chosen func(Claim) bool) ([]corev1.Taint, error) {
	record, err := ReadRecord(node)
	if err != nil {
		return nil, err
	}
	deleted := map[types.UID]v1alpha1.DeletionPolicy{}
	for _, claim := range record {
		if chosen(claim) {
			deleted[claim.UID] = claim.DeletionPolicy
		}
	}
	resolved := resolveNode(&evaluation{Input: Input{Node: node, Record: record, Deleted: deleted}}, nil)
	if !resolved.changed {
		return nil, nil
	}
	removed := slices.DeleteFunc(slices.Clone(node.Spec.Taints), func(taint corev1.Taint) bool {
		return slices.ContainsFunc(resolved.taints, taintID{taint.Key, taint.Effect}.matches)
	})
	resolved.applyTo(node)
	return removed, nil
}
