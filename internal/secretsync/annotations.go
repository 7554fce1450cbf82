package secretsync

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// The annotation and label that Shipkeeper puts on a provider's resource. They are never removed, because removing one would
// make the provider sync again.
const (
	// renewalAnnotation holds the last renewal: "<deadline> <hash of the syncMarker before it>" for a refresh, and "<start>
	// recreate" otherwise. Every workload that shares the Secret can tell from it that Shipkeeper caused a change.
	renewalAnnotation = "shipkeeper.dev/renewal"
	// recreatedLabel lets a restarted operator find backups. It may not list Secrets, and the workload may be gone.
	recreatedLabel = "shipkeeper.dev/recreated"
)

func (src source) renewal() string { return src.object.GetAnnotations()[renewalAnnotation] }

// hasSynced reports whether the provider has synced since it was last asked to.
func (src source) hasSynced() bool {
	_, before, _ := strings.Cut(src.renewal(), " ")
	return before != hash(src.syncMarker)
}

// syncPending reports whether a sync has been requested, and has neither happened nor timed out.
func (src source) syncPending(now time.Time) bool {
	text, _, _ := strings.Cut(src.renewal(), " ")
	deadline, err := time.Parse(time.RFC3339, text)
	return err == nil && !src.hasSynced() && now.Before(deadline)
}

func (s *Syncer) requestSync(ctx context.Context, src source, deadline time.Time) error {
	return s.patchMetadata(ctx, src, func(metadata *metav1.ObjectMeta) {
		metav1.SetMetaDataAnnotation(metadata, src.trigger, "shipkeeper-"+s.clock.Now().UTC().Format(time.RFC3339Nano))
		metav1.SetMetaDataAnnotation(metadata, renewalAnnotation, deadline.UTC().Format(time.RFC3339)+" "+hash(src.syncMarker))
	})
}

func (s *Syncer) markRecreated(ctx context.Context, src source, start time.Time) error {
	return s.patchMetadata(ctx, src, func(metadata *metav1.ObjectMeta) {
		metav1.SetMetaDataLabel(metadata, recreatedLabel, "true")
		metav1.SetMetaDataAnnotation(metadata, renewalAnnotation, recreateRenewal(start))
	})
}

func recreateRenewal(start time.Time) string { return start.UTC().Format(time.RFC3339) + " recreate" }

// ignoreOwnFailure clears a failure that the recreate which began at start has itself caused. Marking the provider's
// resource makes it sync, and that sync fails on an immutable Secret if it comes before the delete. The provider was
// healthy when it was marked, and has just fetched the new data, so the recreate is still safe.
func ignoreOwnFailure(sources []source, start time.Time) []source {
	sources = slices.Clone(sources)
	for i, src := range sources {
		if src.blockedByImmutable && src.renewal() == recreateRenewal(start) {
			sources[i].unhealthy = ""
		}
	}
	return sources
}

// patchMetadata patches the provider's resource under an optimistic lock, so that it has not changed since it was checked.
func (s *Syncer) patchMetadata(ctx context.Context, src source, edit func(*metav1.ObjectMeta)) error {
	metadata := metav1.ObjectMeta{Labels: src.object.GetLabels(), Annotations: src.object.GetAnnotations()}
	edit(&metadata)
	patched := src.object.DeepCopy()
	patched.SetLabels(metadata.Labels)
	patched.SetAnnotations(metadata.Annotations)
	patch := client.MergeFromWithOptions(src.object, client.MergeFromWithOptimisticLock{})
	if err := s.client.Patch(ctx, patched, patch, fieldOwner); err != nil {
		return fmt.Errorf("annotating %s: %w", src, err)
	}
	// The shared object is updated, because a SecretProviderClass is the source of several Secrets.
	*src.object = *patched
	return nil
}
