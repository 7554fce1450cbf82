package executor

import (
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
)

// A node's taints and the record of who owns them are written in one patch.
// +kubebuilder:rbac:groups="",resources=nodes,verbs=patch

func (e *Executor) setTaints(ctx context.Context, change action.SetTaints) (action.Result, error) {
	written := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: change.Node.Name}}
	switch err := e.Cluster.Client.Patch(ctx, written, TaintPatch(change.Node)); {
	case apierrors.IsNotFound(err):
		return action.Result{Status: action.Gone}, nil
	case err != nil:
		return action.Result{}, fmt.Errorf("writing the node's taints: %w", err)
	}
	e.Cluster.Nodes.Assume(written)
	for _, taint := range change.Verify {
		if taintOn(written, taint) != taintOn(change.Node, taint) {
			return action.Result{}, fmt.Errorf("the API server did not store taint %s as written: look for an admission webhook or policy that edits nodes", taint.Key)
		}
	}
	return action.Result{Status: action.Done}, nil
}

// taintOn returns the node's taint with the same key and effect as text, or "" if it has none.
func taintOn(node *corev1.Node, like corev1.Taint) string {
	for _, taint := range node.Spec.Taints {
		if taint.MatchTaint(&like) {
			return taint.ToString()
		}
	}
	return ""
}

// TaintPatch writes a node's taints, record and history together. It replaces the whole list of taints,
// so it applies only to the version of the node that it was made from.
func TaintPatch(node *corev1.Node) client.Patch {
	var patch struct {
		Metadata struct {
			ResourceVersion string             `json:"resourceVersion"`
			Annotations     map[string]*string `json:"annotations"`
		} `json:"metadata"`
		Spec struct {
			Taints []corev1.Taint `json:"taints"`
		} `json:"spec"`
	}
	patch.Metadata.ResourceVersion = node.ResourceVersion
	patch.Metadata.Annotations = map[string]*string{v1alpha1.TaintsAnnotation: nil}
	if record, found := node.Annotations[v1alpha1.TaintsAnnotation]; found {
		patch.Metadata.Annotations[v1alpha1.TaintsAnnotation] = &record
	}
	if history, found := node.Annotations[v1alpha1.HistoryAnnotation]; found {
		patch.Metadata.Annotations[v1alpha1.HistoryAnnotation] = &history
	}
	patch.Spec.Taints = node.Spec.Taints
	data, _ := json.Marshal(patch) // Strings and times always encode.
	return client.RawPatch(types.MergePatchType, data)
}
