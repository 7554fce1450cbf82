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
)

const (
	guardInterval = time.Second
	// maxGuardRounds is how many rounds apart a backup that keeps failing is tried.
	maxGuardRounds = 32
	sweepInterval  = 5 * time.Minute
	sweepRetry     = 10 * time.Second
	// deleteGrace outlasts the API server's limit on a request. Until then, a delete that got no answer may still land.
	deleteGrace = 2 * time.Minute
)

// Start sees each backup through until ctx ends: it drops it once the provider has delivered, and
// puts it back if that takes too long. It needs no record, policy or workload to do so.
func (s *Syncer) Start(ctx context.Context) error {
	logger := log.FromContext(ctx).WithName("secrets")
	ctx = log.IntoContext(ctx, logger)
	ticker := time.NewTicker(guardInterval)
	defer ticker.Stop()
	var nextSweep time.Time
	retries := map[client.ObjectKey]retry{}
	for {
		if now := s.clock.Now(); !now.Before(nextSweep) {
			nextSweep = now.Add(sweepInterval)
			if err := s.sweep(ctx); err != nil && ctx.Err() == nil {
				logger.Error(err, "Could not look for backups of Secrets")
				nextSweep = now.Add(sweepRetry)
			}
		}
		if err := s.settleGuarded(ctx, retries); err != nil && ctx.Err() == nil {
			logger.Error(err, "Could not settle the backup of a Secret")
		}
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
	}
}

// NeedLeaderElection keeps Start to the replica that deletes Secrets.
func (*Syncer) NeedLeaderElection() bool { return true }

// sweep guards every Secret that was ever recreated, to find the backups that an earlier process left.
func (s *Syncer) sweep(ctx context.Context) error {
	var errs []error
	for _, namespace := range s.namespaces {
		for _, k := range []kind{externalSecret, vaultStaticSecret, secretProviderClass} {
			sources, err := s.list(ctx, k, client.InNamespace(namespace), client.HasLabels{recreatedLabel})
			errs = append(errs, err)
			for _, src := range sources {
				for _, name := range tidy([]string{src.secret}) {
					s.guard(client.ObjectKey{Namespace: src.object.GetNamespace(), Name: name})
				}
			}
		}
	}
	return errors.Join(errs...)
}

func (s *Syncer) guard(key client.ObjectKey) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.guarded[key] = struct{}{}
}

func (s *Syncer) unguard(key client.ObjectKey) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.guarded, key)
}

// retry counts the rounds between tries at a backup that could not be settled, as when a quota refuses the restore.
type retry struct {
	rounds, left int
}

// settleGuarded backs off from each backup that fails, so that it holds up the others less and less.
func (s *Syncer) settleGuarded(ctx context.Context, retries map[client.ObjectKey]retry) error {
	s.mutex.Lock()
	keys := slices.Collect(maps.Keys(s.guarded))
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
		if _, _, err := s.settle(ctx, key); err != nil {
			errs = append(errs, fmt.Errorf("in namespace %s: %w", key.Namespace, err))
			rounds := min(max(2*last.rounds, 1), maxGuardRounds)
			retries[key] = retry{rounds: rounds, left: rounds}
		}
		unlock()
	}
	return errors.Join(errs...)
}

// settle restores or drops the Secret's backup if it is time to, and returns the Secret and the backup
// as they then are. Either may be nil. The caller holds the Secret's lock.
func (s *Syncer) settle(ctx context.Context, key client.ObjectKey) (*corev1.Secret, *backup, error) {
	saved, err := s.backupOf(ctx, key)
	if err != nil {
		return nil, nil, err
	}
	secret, err := s.secret(ctx, key)
	if err != nil {
		return nil, nil, err
	}
	if saved == nil {
		s.unguard(key)
		return secret, nil, nil
	}
	s.guard(key)
	if secret == nil && !s.clock.Now().Before(saved.deadline) {
		if err := s.restore(ctx, saved); client.IgnoreAlreadyExists(err) != nil {
			return nil, nil, fmt.Errorf("restoring Secret %s from %s: %w", key.Name, saved.stored.Name, err)
		}
		log.FromContext(ctx).Info("A provider did not deliver in time, so its Secret was restored", "secret", key)
		if secret, err = s.secret(ctx, key); err != nil {
			return nil, nil, err
		}
	}
	if saved.needed(secret, s.clock.Now()) {
		return secret, saved, nil
	}
	return secret, nil, s.drop(ctx, saved)
}

// needed reports whether dropping the backup could lose data, given the Secret as it is now.
func (b *backup) needed(secret *corev1.Secret, now time.Time) bool {
	switch {
	case secret == nil || secret.DeletionTimestamp != nil:
		return true
	case secret.UID != b.original.UID:
		// An empty placeholder is no delivery.
		return len(secret.Data) == 0 && len(b.stored.Data) > 0
	default:
		// The delete names the saved version, so it cannot land on a later one.
		return secret.ResourceVersion == b.original.ResourceVersion && now.Before(b.deadline.Add(deleteGrace))
	}
}
