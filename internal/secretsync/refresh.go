package secretsync

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

func (p *renewalStep) refresh(ctx context.Context, item *v1alpha1.SecretProgress) error {
	secret, sources, err := p.read(ctx, item)
	if err != nil {
		return err
	}
	syncable, reason := refreshable(secret, sources)
	if !p.Refresh {
		syncable, reason = nil, "refresh is off"
	}
	if len(syncable) == 0 {
		p.considerRecreate(item, secret, sources, "left alone: "+reason)
		return nil
	}
	for _, src := range syncable {
		// Workloads that share the Secret share one request.
		if src.syncPending(p.now) {
			continue
		}
		if err := p.requestSync(ctx, src, p.now.Add(p.Timeout)); err != nil {
			return err
		}
		p.addEvent(ReasonRefreshRequested, fmt.Sprintf("Asked %s to sync Secret %s again", src, item.Name))
	}
	p.setPhase(item, v1alpha1.SecretRefreshing, cmp.Or(item.Digest, secretDigest(secret)))
	return nil
}

func (p *renewalStep) awaitRefresh(ctx context.Context, item *v1alpha1.SecretProgress) error {
	secret, sources, err := p.read(ctx, item)
	if err != nil {
		return err
	}
	syncable, reason := refreshable(secret, sources)
	late := slices.IndexFunc(syncable, func(src source) bool { return !src.hasSynced() || src.unhealthy != "" })
	changed := secret != nil && secretDigest(secret) != item.Digest
	switch {
	// With only one source, new data proves that it has synced.
	case changed && (late < 0 || len(syncable) == 1):
		p.succeed(item, ReasonRefreshed, "refreshed, with new data")
	case len(syncable) == 0:
		p.finish(item, "left alone: "+reason)
	case late < 0:
		p.considerRecreate(item, secret, sources, "refreshed, with the same data")
	case p.timedOut(item):
		// It is not recreated either: a provider that does not sync would not write it again.
		src := syncable[late]
		p.fail(item, ReasonRefreshTimedOut, fmt.Sprintf("not refreshed: %s confirmed no sync within %s; see kubectl describe %s", src, p.Timeout, src))
	}
	return nil
}
