package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/workload"
	"shipkeeper.dev/shipkeeper/internal/workloadclient"
)

var nodeKind = kube.NodeRef("").GroupKind()

func oneObject(_ *cobra.Command, args []string) error {
	kind, name, _ := strings.Cut(strings.Join(args, "/"), "/")
	if kind == "" || name == "" || strings.Contains(name, "/") {
		return errors.New("name one object as KIND/NAME, such as deployment/api")
	}
	return nil
}

// resolve parses KIND/NAME or KIND NAME. The kind may have any form that kubectl accepts.
func (s *session) resolve(args []string) (kube.Ref, error) {
	word, name, _ := strings.Cut(strings.Join(args, "/"), "/")
	mapper, err := s.kubectl.ToRESTMapper()
	if err != nil {
		return kube.Ref{}, err
	}
	kind, err := mapper.KindFor(schema.ParseGroupResource(strings.ToLower(word)).WithVersion(""))
	if meta.IsNoMatchError(err) {
		return kube.Ref{}, fmt.Errorf("this cluster has no kind %q", word)
	}
	if kind.GroupKind() == nodeKind {
		return kube.NodeRef(name), err
	}
	return kube.NewRef(kind.GroupKind(), s.namespace, name), err
}

// metadataOf reads the metadata of an object of any kind.
func (s *session) metadataOf(ctx context.Context, ref kube.Ref) (*metav1.PartialObjectMetadata, error) {
	mapping, err := s.reader.Mapper.RESTMapping(ref.GroupKind())
	if err != nil {
		return nil, err
	}
	object := &metav1.PartialObjectMetadata{}
	object.SetGroupVersionKind(mapping.GroupVersionKind)
	return object, s.reader.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, object)
}

// targetInfo describes the object that the user named, and holds the evaluation for its namespace.
type targetInfo struct {
	*evaluation
	// target is the node or the workload that the policies see.
	target kube.Ref
	// pod or node is set if the user named one.
	pod  *corev1.Pod
	node *corev1.Node
	// custom is true for a workload that the operator knows only through its pods.
	custom bool
	// lease is that of the operator whose status a verdict was taken from, or "".
	lease string
}

// resolveTarget finds the node or workload for an object. For a pod, a ReplicaSet or a Job, it follows the owner references.
func (s *session) resolveTarget(ctx context.Context, ref kube.Ref) (*targetInfo, error) {
	_, err := s.metadataOf(ctx, ref)
	if err != nil {
		return nil, err
	}
	var namespaces []string
	if ref.Namespace != "" {
		namespaces = []string{ref.Namespace}
	}
	info := &targetInfo{target: ref}
	if info.evaluation, err = s.newEvaluation(ctx, namespaces, nil); err != nil {
		return nil, err
	}
	var child client.Object
	switch cluster := info.Cluster; ref.GroupKind() {
	case nodeKind:
		info.node, err = cluster.Nodes.GetLive(ctx, "", ref.Name)
		return info, err
	case workload.Pod:
		info.pod, err = cluster.Pods.GetLive(ctx, ref.Namespace, ref.Name)
		child = info.pod
	case workload.ReplicaSet:
		child, err = cluster.ReplicaSets.GetLive(ctx, ref.Namespace, ref.Name)
	case workload.Job:
		child, err = cluster.Jobs.GetLive(ctx, ref.Namespace, ref.Name)
	}
	if err != nil {
		return nil, err
	}
	if child != nil {
		info.target = info.Workloads.RefOf(ctx, child)
	}
	w, err := info.Workloads.Get(ctx, info.target)
	if errors.Is(err, workloadclient.ErrNotFound) {
		return nil, fmt.Errorf("%s is neither a node nor a workload with pods", info.target)
	}
	info.custom = err == nil && w.Custom()
	return info, err
}
