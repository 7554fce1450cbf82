package history

import (
	"encoding/json"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// maxAnnotation is the most bytes that a node's history takes. It is read with every node, and shares the API server's limit with the
// node's other annotations.
const maxAnnotation = 16 * 1024

// OfNode returns a node's history. A kubelet can write its node's annotations, so trust no value in it.
func OfNode(node metav1.Object) (v1alpha1.History, error) {
	stored, found := node.GetAnnotations()[v1alpha1.HistoryAnnotation]
	if !found {
		return nil, nil
	}
	var entries v1alpha1.History
	if err := json.Unmarshal([]byte(stored), &entries); err != nil {
		return nil, fmt.Errorf("the annotation %s of node %s is damaged: %w", v1alpha1.HistoryAnnotation, node.GetName(), err)
	}
	return entries[max(0, len(entries)-maxEntries):], nil
}

// WithNode returns a node with the given history, less the oldest entries if it is too large. The copy shares all but the annotations.
func WithNode(node *corev1.Node, entries v1alpha1.History) *corev1.Node {
	encoded, _ := json.Marshal(entries) // Strings and times always encode.
	if len(encoded) > maxAnnotation {
		return WithNode(node, entries[1:])
	}
	changed := *node
	changed.Annotations = maps.Clone(node.Annotations)
	metav1.SetMetaDataAnnotation(&changed.ObjectMeta, v1alpha1.HistoryAnnotation, string(encoded))
	return &changed
}
