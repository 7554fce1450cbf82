package record

import (
	"context"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/retry"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// HistoryEdit returns a changed copy of a history.
type HistoryEdit func(v1alpha1.History) v1alpha1.History

// EditHistory saves a change to a record's history alone. If someone else has written the record since it was read, the change is made
// to the newer version, and r stays as it was.
func (s *Store) EditHistory(ctx context.Context, r *Record, edit HistoryEdit) error {
	before := r.Spec.History
	r.SetHistory(edit(r.History()))
	err := s.Save(ctx, r)
	if err != nil {
		r.Spec.History = before
	}
	if apierrors.IsConflict(err) && r.stored != nil {
		return s.EditStoredHistory(ctx, client.ObjectKeyFromObject(r.stored), edit)
	}
	return err
}

// EditStoredHistory changes the history of the record with the given key, if that still exists.
func (s *Store) EditStoredHistory(ctx context.Context, key client.ObjectKey, edit HistoryEdit) error {
	return client.IgnoreNotFound(retry.RetryOnConflict(retry.DefaultRetry, func() error {
		stored, err := s.Cache.GetLive(ctx, key.Namespace, key.Name)
		if err != nil || stored.Spec.Format != s.format {
			return err
		}
		r := &Record{stored: stored, Spec: stored.Spec}
		if r.SetHistory(edit(ptr.Deref(stored.Spec.History, nil))); equality.Semantic.DeepEqual(r.Spec.History, stored.Spec.History) {
			return nil
		}
		return s.patch(ctx, r)
	}))
}
