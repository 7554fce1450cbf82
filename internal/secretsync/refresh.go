package secretsync

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

func (p *pass) refresh(ctx context.Context, item *v1alpha1.SecretProgress) error {
	secret, sources, err := p.read(ctx, item)
	if err != nil {
		return err
	}
	willing, reason := refreshable(secret, sources)
	if !p.Refresh {
		willing, reason = nil, "refresh is off"
	}
	if len(willing) == 0 {
		p.considerRecreate(item, secret, sources, "left alone: "+reason)
		return nil
	}
	for _, src := range willing {
		// Workloads that share the Secret share one request.
		if src.awaited(p.now) {
			continue
		}
		if err := p.askToSync(ctx, src, p.now.Add(p.Timeout)); err != nil {
			return err
		}
		p.tell(ReasonRefreshRequested, fmt.Sprintf("Asked %s to sync Secret %s again", src, item.Name))
	}
	p.enter(item, v1alpha1.SecretRefreshing, cmp.Or(item.Digest, secretDigest(secret)))
	return nil
}

func (p *pass) awaitRefresh(ctx context.Context, item *v1alpha1.SecretProgress) error {
	secret, sources, err := p.read(ctx, item)
	if err != nil {
		return err
	}
	willing, reason := refreshable(secret, sources)
	late := slices.IndexFunc(willing, func(src source) bool { return !src.answered() || src.unhealthy != "" })
	changed := secret != nil && secretDigest(secret) != item.Digest
	switch {
	// With one source, new data is proof enough of a sync.
	case changed && (late < 0 || len(willing) == 1):
		p.succeed(item, ReasonRefreshed, "refreshed, with new data")
	case len(willing) == 0:
		p.finish(item, "left alone: "+reason)
	case late < 0:
		p.considerRecreate(item, secret, sources, "refreshed, with the same data")
	case p.overdue(item):
		// It is not recreated either: a provider that does not sync would not write it again.
		src := willing[late]
		p.fail(item, ReasonRefreshTimedOut, fmt.Sprintf("not refreshed: %s confirmed no sync within %s; see kubectl describe %s", src, p.Timeout, src))
	}
	return nil
}
