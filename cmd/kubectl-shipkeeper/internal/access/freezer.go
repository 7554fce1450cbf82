package access

import (
	"context"
	"net/http"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// Freezer writes and deletes the ConfigMap of a freeze, and no other object.
type Freezer struct {
	client client.Client
}

// NewFreezer opens another connection to the reader's cluster.
func NewFreezer(flags *genericclioptions.ConfigFlags, reader *Reader) (*Freezer, error) {
	c, err := writingClient(flags, reader, http.MethodPost, http.MethodPut, http.MethodDelete)
	return &Freezer{client: c}, err
}

// User returns the name by which the API server knows the user, or "" if it does not say.
func (f *Freezer) User(ctx context.Context) string {
	var review authenticationv1.SelfSubjectReview
	if f.client.Create(ctx, &review) != nil {
		return ""
	}
	return review.Status.UserInfo.Username
}

// Freeze stores a freeze in a namespace, in place of any earlier one.
func (f *Freezer) Freeze(ctx context.Context, namespace string, data map[string]string) (*corev1.ConfigMap, error) {
	stored := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: v1alpha1.FreezeName}, Data: data}
	err := f.client.Create(ctx, stored)
	if apierrors.IsAlreadyExists(err) {
		err = f.client.Update(ctx, stored)
	}
	return stored, err
}

// Unfreeze deletes a namespace's freeze, and tells whether there was one.
func (f *Freezer) Unfreeze(ctx context.Context, namespace string) (bool, error) {
	err := f.client.Delete(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: v1alpha1.FreezeName}})
	return err == nil, client.IgnoreNotFound(err)
}
