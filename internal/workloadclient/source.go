package workloadclient

import (
	"cmp"
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
)

// source lets the Reader treat the Stores of all kinds alike.
type source interface {
	kubeclient.Cache
	get(ctx context.Context, ref kube.Ref, live bool) (client.Object, error)
	each(ctx context.Context, namespace string, visit func(client.Object)) error
	assume(object client.Object) error
	onChange(listener func(before, after client.Object))
}

type comparableObject interface {
	client.Object
	comparable
}

type storeSource[T comparableObject] struct {
	*kubeclient.Store[T]
	blank func() T
}

func sourceOf[O any, T interface {
	*O
	comparableObject
}](store *kubeclient.Store[T]) source {
	return storeSource[T]{Store: store, blank: func() T { return new(O) }}
}

func (s storeSource[T]) get(ctx context.Context, ref kube.Ref, live bool) (client.Object, error) {
	if live {
		return s.GetLive(ctx, ref.Namespace, ref.Name)
	}
	return s.Get(ctx, ref.Namespace, ref.Name)
}

func (s storeSource[T]) each(ctx context.Context, namespace string, visit func(client.Object)) error {
	objects, err := s.List(ctx, namespace)
	for _, object := range objects {
		visit(object)
	}
	return err
}

func (s storeSource[T]) assume(object client.Object) error {
	typed := s.blank()
	if err := convert(object, typed); err != nil {
		return err
	}
	s.Assume(typed)
	return nil
}

// onChange passes a new or deleted object as both before and after.
func (s storeSource[T]) onChange(listener func(before, after client.Object)) {
	s.OnLaterChange(func(before, after T) { listener(cmp.Or(before, after), cmp.Or(after, before)) })
}
