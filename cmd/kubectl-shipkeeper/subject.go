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

// resolve reads KIND/NAME or KIND NAME, with the kind in any form that kubectl takes.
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

// metadataOf reads an object of any kind.
func (s *session) metadataOf(ctx context.Context, ref kube.Ref) (*metav1.PartialObjectMetadata, error) {
	mapping, err := s.client.RESTMapper().RESTMapping(ref.GroupKind())
	if err != nil {
		return nil, err
	}
	object := &metav1.PartialObjectMetadata{}
	object.SetGroupVersionKind(mapping.GroupVersionKind)
	return object, s.client.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, object)
}

// subject is what a user asks about.
type subject struct {
	*evaluation
	// target is the node or the workload that the policies see.
	target kube.Ref
	// pod and node are set if the question is about one.
	pod  *corev1.Pod
	node *corev1.Node
	// custom is true for a workload that the operator knows only through its pods.
	custom bool
}

// subjectOf climbs from a pod, a ReplicaSet or a Job to its workload.
func (s *session) subjectOf(ctx context.Context, ref kube.Ref) (*subject, error) {
	_, err := s.metadataOf(ctx, ref)
	if err != nil {
		return nil, err
	}
	var namespaces []string
	if ref.Namespace != "" {
		namespaces = []string{ref.Namespace}
	}
	about := &subject{target: ref}
	if about.evaluation, err = s.evaluate(ctx, namespaces, nil); err != nil {
		return nil, err
	}
	var child client.Object
	switch cluster := about.Cluster; ref.GroupKind() {
	case nodeKind:
		about.node, err = cluster.Nodes.GetLive(ctx, "", ref.Name)
		return about, err
	case workload.Pod:
		about.pod, err = cluster.Pods.GetLive(ctx, ref.Namespace, ref.Name)
		child = about.pod
	case workload.ReplicaSet:
		child, err = cluster.ReplicaSets.GetLive(ctx, ref.Namespace, ref.Name)
	case workload.Job:
		child, err = cluster.Jobs.GetLive(ctx, ref.Namespace, ref.Name)
	}
	if err != nil {
		return nil, err
	}
	if child != nil {
		about.target = about.Workloads.RefOf(ctx, child)
	}
	w, err := about.Workloads.Get(ctx, about.target)
	if errors.Is(err, workloadclient.ErrNotFound) {
		return nil, fmt.Errorf("%s is neither a node nor a workload with pods", about.target)
	}
	about.custom = err == nil && w.Custom()
	return about, err
}
