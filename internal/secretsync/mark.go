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

// The marks on a provider's resource. They stay, because taking one off would make the provider sync once more.
const (
	// renewalAnnotation holds the last renewal: "<deadline> <hash of the receipt before it>" for a refresh,
	// "<start> recreate" otherwise. It lets every workload that shares the Secret tell that Shipkeeper was the cause.
	renewalAnnotation = "shipkeeper.dev/renewal"
	// recreatedLabel leads a restarted operator to backups, as it may not list Secrets and the workload may be gone.
	recreatedLabel = "shipkeeper.dev/recreated"
)

func (src source) renewal() string { return src.object.GetAnnotations()[renewalAnnotation] }

// answered reports whether the provider has synced since it was last asked to.
func (src source) answered() bool {
	_, before, _ := strings.Cut(src.renewal(), " ")
	return before != hash(src.receipt)
}

// awaited reports whether a refresh is unanswered and not yet overdue.
func (src source) awaited(now time.Time) bool {
	text, _, _ := strings.Cut(src.renewal(), " ")
	deadline, err := time.Parse(time.RFC3339, text)
	return err == nil && !src.answered() && now.Before(deadline)
}

func (s *Syncer) askToSync(ctx context.Context, src source, deadline time.Time) error {
	return s.mark(ctx, src, func(marks *metav1.ObjectMeta) {
		metav1.SetMetaDataAnnotation(marks, src.trigger, "shipkeeper-"+s.clock.Now().UTC().Format(time.RFC3339Nano))
		metav1.SetMetaDataAnnotation(marks, renewalAnnotation, deadline.UTC().Format(time.RFC3339)+" "+hash(src.receipt))
	})
}

func (s *Syncer) announceRecreate(ctx context.Context, src source, start time.Time) error {
	return s.mark(ctx, src, func(marks *metav1.ObjectMeta) {
		metav1.SetMetaDataLabel(marks, recreatedLabel, "true")
		metav1.SetMetaDataAnnotation(marks, renewalAnnotation, recreateRenewal(start))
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

// mark patches under an optimistic lock, so that the resource is still the one that was judged.
func (s *Syncer) mark(ctx context.Context, src source, edit func(*metav1.ObjectMeta)) error {
	marks := metav1.ObjectMeta{Labels: src.object.GetLabels(), Annotations: src.object.GetAnnotations()}
	edit(&marks)
	marked := src.object.DeepCopy()
	marked.SetLabels(marks.Labels)
	marked.SetAnnotations(marks.Annotations)
	patch := client.MergeFromWithOptions(src.object, client.MergeFromWithOptimisticLock{})
	if err := s.client.Patch(ctx, marked, patch, fieldOwner); err != nil {
		return fmt.Errorf("annotating %s: %w", src, err)
	}
	// A SecretProviderClass is the source of several Secrets.
	*src.object = *marked
	return nil
}
