// Package kube has the basics that all packages share: how an object is named, and which of its fields the caches keep.
// It is pure: it makes no request.
package kube

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// FieldManager owns every field that the operator writes.
const FieldManager = "shipkeeper"

// RolloutKind is Argo's Rollout, which a cluster may or may not have.
var RolloutKind = schema.GroupVersionKind{Group: "argoproj.io", Version: "v1alpha1", Kind: "Rollout"}

// Object is any Kubernetes object. It has the same methods as controller-runtime's client.Object,
// which a pure package may not import.
type Object interface {
	metav1.Object
	runtime.Object
}

// RefOf names an object whose kind is set, as it is on every cached object.
func RefOf(object Object) Ref {
	return NewRef(object.GetObjectKind().GroupVersionKind().GroupKind(), object.GetNamespace(), object.GetName())
}

// NestedString returns a text field of an object, or "" if the field is missing or has another type.
func NestedString(object *unstructured.Unstructured, path ...string) string {
	value, _, _ := unstructured.NestedString(object.Object, path...)
	return value
}
