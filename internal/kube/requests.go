package kube

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// requestedAtKey holds the result of RequestedAt on a cached object. It is not a valid annotation key, so no stored object has it.
const requestedAtKey = "requested at"

// RequestedAt is when the owner of a cached object's check or retry annotation last wrote to the object, by the API server's clock.
// It is the zero time if there is no such annotation, or if the object has no managed fields.
func RequestedAt(cached metav1.Object) time.Time {
	at, _ := time.Parse(time.RFC3339, cached.GetAnnotations()[requestedAtKey])
	return at
}

// keepRequestedAt works out RequestedAt, before the managed fields are dropped.
func keepRequestedAt(object *metav1.ObjectMeta) {
	// Few objects have a request, so the managed fields of the others are not searched.
	if !metav1.HasAnnotation(*object, v1alpha1.CheckAnnotation) && !metav1.HasAnnotation(*object, v1alpha1.RetryAnnotation) {
		return
	}
	if at := LastWriteByOwner(object, v1alpha1.CheckAnnotation, v1alpha1.RetryAnnotation); !at.IsZero() {
		metav1.SetMetaDataAnnotation(object, requestedAtKey, at.UTC().Format(time.RFC3339))
	}
}
