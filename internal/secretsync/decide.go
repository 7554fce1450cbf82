package secretsync

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
)

// whyNotRenew returns why a Secret with these sources must be neither refreshed nor recreated, or "".
func whyNotRenew(sources []source) string {
	if len(sources) == 0 {
		return "no known provider writes it"
	}
	for _, src := range sources {
		if src.noRenew != "" {
			return fmt.Sprintf("%s %s", src, src.noRenew)
		}
		if src.object.GetDeletionTimestamp() != nil {
			return fmt.Sprintf("%s is being deleted", src)
		}
	}
	return ""
}

// refreshable returns the sources to ask for a sync, or why there are none.
func refreshable(secret *corev1.Secret, sources []source) ([]source, string) {
	if reason := whyNotRenew(sources); reason != "" {
		return nil, reason
	}
	syncable := slices.DeleteFunc(slices.Clone(sources), func(src source) bool { return src.noRefresh != "" })
	if len(syncable) == 0 {
		return nil, fmt.Sprintf("%s %s", sources[0], sources[0].noRefresh)
	}
	if immutable(secret) {
		return nil, "it is immutable, so no sync can change it"
	}
	return syncable, ""
}

func immutable(secret *corev1.Secret) bool {
	return secret != nil && ptr.Deref(secret.Immutable, false)
}

// selects reports whether the policy lets the Secret be deleted. A nil or empty selector matches nothing.
func selects(selector labels.Selector, secret *corev1.Secret) bool {
	return selector != nil && !selector.Empty() && secret != nil && selector.Matches(labels.Set(secret.Labels))
}

// whyNotRecreate returns why it is not safe to delete the Secret, or "".
func whyNotRecreate(secret *corev1.Secret, sources []source) string {
	if reason := whyNotRenew(sources); reason != "" {
		return reason
	}
	src := sources[0]
	switch {
	case len(sources) > 1:
		return fmt.Sprintf("both %s and %s write it", src, sources[1])
	case src.noRecreate != "":
		return fmt.Sprintf("%s %s", src, src.noRecreate)
	case !owns(src, secret):
		return fmt.Sprintf("%s does not own it", src)
	case foreignKey(src, secret) != "":
		return fmt.Sprintf("%s would not write its key %s", src, foreignKey(src, secret))
	case src.unhealthy != "":
		return fmt.Sprintf("%s %s", src, src.unhealthy)
	case secret.DeletionTimestamp != nil || len(secret.Finalizers) > 0:
		return "a finalizer holds it"
	case secret.Type == corev1.SecretTypeServiceAccountToken:
		return "it is a ServiceAccount token"
	}
	return ""
}

func owns(src source, secret *corev1.Secret) bool {
	// The CSI driver sets the pods' controllers as the owners, so its label is checked instead.
	if src.needsNewPod {
		return writtenByDriver(secret)
	}
	return hasOwner(secret, src.object.GetUID())
}

// foreignKey returns a key that someone else added, and that would be lost with the Secret, or "".
func foreignKey(src source, secret *corev1.Secret) string {
	for _, key := range slices.Sorted(maps.Keys(secret.Data)) {
		if src.onlyKeys != nil && !slices.Contains(src.onlyKeys, key) {
			return key
		}
	}
	return ""
}

func hasOwner(secret *corev1.Secret, uid types.UID) bool {
	return slices.ContainsFunc(secret.OwnerReferences, func(owner metav1.OwnerReference) bool { return owner.UID == uid })
}
