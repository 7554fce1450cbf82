package secretsync

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"shipkeeper.dev/shipkeeper/internal/workload"
)

const (
	backupCheckInterval = time.Second
	// maxRetryRounds is the most rounds between two tries at a backup that keeps failing.
	maxRetryRounds = 32
	searchInterval = 5 * time.Minute
	searchRetry    = 10 * time.Second
	// deleteGrace is longer than the API server's request timeout. Until it has passed, a delete that got no response may still
	// take effect.
	deleteGrace = 2 * time.Minute
)

var errNotRewritten = errors.New("its provider did not write it again in time")

// Start reconciles backups until ctx ends. It deletes a backup once the provider has written the Secret again, and restores
// the Secret if that takes too long. It needs no record, policy or workload to do so.
func (s *Syncer) Start(ctx context.Context) error {
	logger := log.FromContext(ctx).WithName("secrets")
	ctx = log.IntoContext(ctx, logger)
	ticker := time.NewTicker(backupCheckInterval)
	defer ticker.Stop()
	var nextSearch time.Time
	retries := map[client.ObjectKey]retry{}
	for {
		if now := s.clock.Now(); !now.Before(nextSearch) {
			nextSearch = now.Add(searchInterval)
			if err := s.findBackups(ctx); err != nil && ctx.Err() == nil {
				logger.Error(err, "Cannot look for backups of Secrets")
				nextSearch = now.Add(searchRetry)
			}
		}
		if err := s.reconcileBackups(ctx, retries); err != nil && ctx.Err() == nil {
			logger.Error(err, "Cannot restore or delete the backup of a Secret")
		}
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
	}
}

// NeedLeaderElection makes Start run only on the leader, which is the replica that deletes Secrets.
func (*Syncer) NeedLeaderElection() bool { return true }

// findBackups tracks every Secret that was ever recreated, to find the backups that an earlier process left.
func (s *Syncer) findBackups(ctx context.Context) error {
	var errs []error
	for _, namespace := range s.namespaces {
		for _, k := range []kind{externalSecret, vaultStaticSecret, secretProviderClass} {
			sources, err := s.list(ctx, k, client.InNamespace(namespace), client.HasLabels{recreatedLabel})
			errs = append(errs, err)
			for _, src := range sources {
				for _, name := range workload.SortedValidNames([]string{src.secret}) {
					s.trackBackup(client.ObjectKey{Namespace: src.object.GetNamespace(), Name: name})
				}
			}
		}
	}
	return errors.Join(errs...)
}

func (s *Syncer) trackBackup(key client.ObjectKey) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.tracked[key] = struct{}{}
}

func (s *Syncer) untrackBackup(key client.ObjectKey) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.tracked, key)
}

// retry counts the rounds between tries at a backup that keeps failing, as when a quota refuses the restore.
type retry struct {
	rounds, left int
}

// reconcileBackups reconciles each tracked backup once. It backs off from a backup that fails, so that the others are not
// delayed.
func (s *Syncer) reconcileBackups(ctx context.Context, retries map[client.ObjectKey]retry) error {
	s.mutex.Lock()
	keys := slices.Collect(maps.Keys(s.tracked))
	s.mutex.Unlock()
	maps.DeleteFunc(retries, func(key client.ObjectKey, _ retry) bool { return !slices.Contains(keys, key) })
	var errs []error
	for _, key := range keys {
		last := retries[key]
		if last.left--; last.left > 0 {
			retries[key] = last
			continue
		}
		delete(retries, key)
		unlock := s.lock(key)
		if _, _, err := s.reconcileBackup(ctx, key); err != nil {
			errs = append(errs, fmt.Errorf("in namespace %s: %w", key.Namespace, err))
			rounds := min(max(2*last.rounds, 1), maxRetryRounds)
			retries[key] = retry{rounds: rounds, left: rounds}
		}
		unlock()
	}
	return errors.Join(errs...)
}

// reconcileBackup restores the Secret or deletes its backup if either is due. It returns the Secret and the backup as they then are,
// and either may be nil. The caller holds the Secret's lock.
func (s *Syncer) reconcileBackup(ctx context.Context, key client.ObjectKey) (*corev1.Secret, *backup, error) {
	saved, err := s.backupOf(ctx, key)
	if err != nil {
		return nil, nil, err
	}
	secret, err := s.secret(ctx, key)
	if err != nil {
		return nil, nil, err
	}
	if saved == nil {
		s.untrackBackup(key)
		return secret, nil, nil
	}
	s.trackBackup(key)
	if secret == nil && !s.clock.Now().Before(saved.deadline) {
		err := s.restore(ctx, saved)
		if client.IgnoreAlreadyExists(err) != nil {
			return nil, nil, fmt.Errorf("restoring Secret %s from %s: %w", key.Name, saved.stored.Name, err)
		}
		if err == nil {
			log.FromContext(ctx).Error(errNotRewritten, "Restored a Secret from its backup", "secret", key)
		}
		if secret, err = s.secret(ctx, key); err != nil {
			return nil, nil, err
		}
	}
	if saved.needed(secret, s.clock.Now()) {
		return secret, saved, nil
	}
	return secret, nil, s.deleteBackup(ctx, saved)
}

// needed reports whether dropping the backup could lose data, given the Secret as it is now.
func (b *backup) needed(secret *corev1.Secret, now time.Time) bool {
	switch {
	case secret == nil || secret.DeletionTimestamp != nil:
		return true
	case secret.UID != b.original.UID:
		// An empty Secret is only a placeholder, so the backup still holds the only copy of the data.
		return len(secret.Data) == 0 && len(b.stored.Data) > 0
	default:
		// The delete has the saved version as its precondition, so it cannot remove a later one.
		return secret.ResourceVersion == b.original.ResourceVersion && now.Before(b.deadline.Add(deleteGrace))
	}
}
