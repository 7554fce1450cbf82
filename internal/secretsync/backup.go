package secretsync

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	// BackupType is the type of a backup Secret.
	BackupType corev1.SecretType = "shipkeeper.dev/backup"

	originalAnnotation = "shipkeeper.dev/original"
	deadlineAnnotation = "shipkeeper.dev/restore-at"
	// restoreManager is the field manager of a restore. It marks the Secret as restored without changing its labels or annotations.
	restoreManager = "shipkeeper-restore"
)

// backup is a Secret that holds another Secret's data, and everything needed to restore it without a WorkloadRecord.
type backup struct {
	stored *corev1.Secret
	// original is the saved Secret without its data.
	original corev1.Secret
	deadline time.Time
}

// BackupName returns the name of a Secret's backup. The name is derived and never stored, so that a forged record cannot point
// a restore at another Secret.
func BackupName(secret string) string {
	return strings.TrimRight(secret[:min(len(secret), 200)], ".-") + "-shipkeeper-backup-" + hash(secret)[:10]
}

func newBackup(secret *corev1.Secret, deadline time.Time) (*backup, error) {
	original := corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Name: secret.Name, UID: secret.UID, ResourceVersion: secret.ResourceVersion,
			Labels: secret.Labels, Annotations: secret.Annotations, OwnerReferences: secret.OwnerReferences,
		},
		Type:      secret.Type,
		Immutable: secret.Immutable,
	}
	encoded, err := json.Marshal(original)
	if err != nil {
		return nil, fmt.Errorf("encoding the metadata of Secret %s: %w", secret.Name, err)
	}
	// The backup does not get the original's labels and annotations, or providers and replicators would act on it.
	stored := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: secret.Namespace,
			Name:      BackupName(secret.Name),
			Annotations: map[string]string{
				originalAnnotation: string(encoded),
				deadlineAnnotation: deadline.UTC().Format(time.RFC3339Nano),
			},
		},
		Type:      BackupType,
		Immutable: new(true),
		Data:      secret.Data,
	}
	// With the same owners, the backup is garbage-collected exactly when the original would have been.
	for _, owner := range secret.OwnerReferences {
		owner.Controller, owner.BlockOwnerDeletion = nil, nil
		stored.OwnerReferences = append(stored.OwnerReferences, owner)
	}
	return &backup{stored: stored, original: original, deadline: deadline}, nil
}

// backupOf returns the Secret's backup, or nil. An unrelated Secret with the backup's name is ignored.
func (s *Syncer) backupOf(ctx context.Context, key client.ObjectKey) (*backup, error) {
	stored, err := s.secret(ctx, client.ObjectKey{Namespace: key.Namespace, Name: BackupName(key.Name)})
	if err != nil || stored == nil {
		return nil, err
	}
	return parseBackup(stored, key.Name), nil
}

func parseBackup(stored *corev1.Secret, name string) *backup {
	saved := &backup{stored: stored}
	if stored.Type != BackupType || json.Unmarshal([]byte(stored.Annotations[originalAnnotation]), &saved.original) != nil {
		return nil
	}
	// Creating a Secret of that type would have Kubernetes issue a token.
	if saved.original.Name != name || saved.original.Type == corev1.SecretTypeServiceAccountToken {
		return nil
	}
	// A deadline that cannot be parsed counts as passed.
	saved.deadline, _ = time.Parse(time.RFC3339Nano, stored.Annotations[deadlineAnnotation])
	return saved
}

// restore creates the original again. It never overwrites a Secret.
func (s *Syncer) restore(ctx context.Context, saved *backup, options ...client.CreateOption) error {
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: saved.stored.Namespace, Name: saved.original.Name,
			Labels: saved.original.Labels, Annotations: saved.original.Annotations,
		},
		Type:      saved.original.Type,
		Immutable: saved.original.Immutable,
		Data:      saved.stored.Data,
	}
	for _, owner := range saved.original.OwnerReferences {
		// An owner that has since orphaned its dependents is left out, or the Secret would be garbage-collected.
		if hasOwner(saved.stored, owner.UID) {
			secret.OwnerReferences = append(secret.OwnerReferences, owner)
		}
	}
	options = append(options, client.FieldOwner(restoreManager))
	err := s.client.Create(ctx, secret.DeepCopy(), options...)
	if !apierrors.IsForbidden(err) {
		return err
	}
	// Some clusters, such as OpenShift, require rights on the owner to set blockOwnerDeletion. The provider sets it again.
	for i := range secret.OwnerReferences {
		secret.OwnerReferences[i].BlockOwnerDeletion = nil
	}
	return s.client.Create(ctx, secret, options...)
}

func (s *Syncer) deleteBackup(ctx context.Context, saved *backup) error {
	if err := s.client.Delete(ctx, saved.stored, client.Preconditions{UID: &saved.stored.UID}); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("deleting the backup %s: %w", saved.stored.Name, err)
	}
	return nil
}

func wasRestored(secret *corev1.Secret) bool {
	return slices.ContainsFunc(secret.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == restoreManager })
}
