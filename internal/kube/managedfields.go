package kube

import (
	"bytes"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/internal/deadline"
)

// OwnsField tells whether a managedFields entry has a field with one of the names, at any depth.
func OwnsField(entry metav1.ManagedFieldsEntry, names ...string) bool {
	return entry.FieldsV1 != nil && slices.ContainsFunc(names, func(name string) bool {
		return bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(`"f:`+name+`"`))
	})
}

// LastWriteByOwner is when an owner of one of the named fields last wrote to an object, or the zero time if they have no owner.
func LastWriteByOwner(object metav1.Object, names ...string) (at time.Time) {
	for _, entry := range object.GetManagedFields() {
		if entry.Time != nil && OwnsField(entry, names...) {
			at = deadline.Latest(at, entry.Time.Time)
		}
	}
	return at
}
