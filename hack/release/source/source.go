// Package source reads the manifests under config/, from which the bundle, the chart and the single YAML file are made.
// It runs kustomize, and writes nothing.
package source

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// Names that config/ uses.
const (
	Package   = "shipkeeper"
	Namespace = "shipkeeper-system"
	// ImageTagBase is the placeholder repository that config/ names until a release is published.
	ImageTagBase = "registry.example/shipkeeper"
)

// Objects is a list of Kubernetes objects.
type Objects []*unstructured.Unstructured

// Parse reads a stream of YAML documents.
func Parse(stream []byte) (Objects, error) {
	var objects Objects
	decoder := yaml.NewYAMLOrJSONDecoder(bytes.NewReader(stream), 4096)
	for {
		var document json.RawMessage
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, err
		}
		if len(document) == 0 || string(document) == "null" {
			continue
		}
		object := &unstructured.Unstructured{}
		if err := object.UnmarshalJSON(document); err != nil {
			return nil, err
		}
		objects = append(objects, object)
	}
}

// OfKind returns the objects of the given kinds.
func (o Objects) OfKind(kinds ...string) Objects {
	return slices.DeleteFunc(slices.Clone(o), func(object *unstructured.Unstructured) bool {
		return !slices.Contains(kinds, object.GetKind())
	})
}

// Named returns the objects with the given name.
func (o Objects) Named(name string) Objects {
	return slices.DeleteFunc(slices.Clone(o), func(object *unstructured.Unstructured) bool { return object.GetName() != name })
}

// Text returns the string at a path in an object, or "" if there is none.
func Text(object *unstructured.Unstructured, path ...string) string {
	text, _, _ := unstructured.NestedString(object.Object, path...)
	return text
}

// All decodes the objects of one kind.
func All[T any](objects Objects, kind string) ([]T, error) {
	objects = objects.OfKind(kind)
	typed := make([]T, len(objects))
	for i, object := range objects {
		if err := convert(object, &typed[i]); err != nil {
			return nil, fmt.Errorf("decoding %s %s: %w", kind, object.GetName(), err)
		}
	}
	return typed, nil
}

// One decodes the only object of a kind.
func One[T any](objects Objects, kind string) (*T, error) {
	all, err := All[T](objects, kind)
	if err != nil {
		return nil, err
	}
	if len(all) != 1 {
		return nil, fmt.Errorf("expected one %s, found %d", kind, len(all))
	}
	return &all[0], nil
}

// Manifest turns a typed object into one to apply, without the status that its Go type always has.
func Manifest[T any](typed *T) (*unstructured.Unstructured, error) {
	object := &unstructured.Unstructured{}
	if err := convert(typed, object); err != nil {
		return nil, err
	}
	delete(object.Object, "status")
	return object, nil
}

func convert[From, To any](from *From, to *To) error {
	encoded, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, to)
}
