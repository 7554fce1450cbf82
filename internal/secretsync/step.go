package secretsync

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// The interval at which a provider is polled grows from minPoll to maxPoll.
const (
	minPoll = 500 * time.Millisecond
	maxPoll = 5 * time.Second
)

// Step advances the renewal of a pod's Secrets by one step, and never waits.
//
// With no state it only reads, and returns the plan. It takes only the actions that the saved state names, and checks each one
// again against the request and the cluster, so a forged state allows nothing. A step may be repeated. A renewal may be
// abandoned at any point, because Start restores or deletes every backup. Failures are retried until the timeout and then
// reported as Events, so the only error is that of ctx.
func (s *Syncer) Step(ctx context.Context, req action.RenewSecrets) (action.SecretRenewal, error) {
	state := req.Previous
	p := &renewalStep{Syncer: s, RenewSecrets: req, now: s.clock.Now()}
	p.sources = sync.OnceValues(func() (map[string][]source, error) { return s.sourcesOf(ctx, req.Pod) })
	next := &v1alpha1.SecretRecord{}
	for _, name := range first(workload.Uses(&req.Pod.Spec).Secrets, v1alpha1.MaxSecretsPerPod) {
		item := v1alpha1.SecretProgress{Name: name}
		if state == nil {
			p.plan(ctx, &item)
		} else {
			i := slices.IndexFunc(state.Secrets, func(saved v1alpha1.SecretProgress) bool { return saved.Name == name })
			if i < 0 {
				continue
			}
			item = state.Secrets[i]
			p.advance(ctx, &item)
		}
		next.Secrets = append(next.Secrets, item)
	}
	if err := ctx.Err(); err != nil {
		return action.SecretRenewal{}, err
	}
	return action.SecretRenewal{
		State:        next,
		Done:         !slices.ContainsFunc(next.Secrets, unfinished),
		RequeueAfter: p.requeueAfter(next),
		Message:      summary(next),
		Events:       p.events,
	}, nil
}

// renewalStep holds the inputs and results of one call to Step.
type renewalStep struct {
	*Syncer
	action.RenewSecrets
	now     time.Time
	sources func() (map[string][]source, error)
	events  []action.Event
	// hasNewAction is set if the new state names an action that has not been tried yet.
	hasNewAction bool
}

func (p *renewalStep) plan(ctx context.Context, item *v1alpha1.SecretProgress) {
	secret, sources, err := p.read(ctx, item)
	if err != nil {
		// The next step reads again, and gives up after the timeout.
		p.setPhase(item, v1alpha1.SecretRefresh, "")
		return
	}
	syncable, reason := refreshable(secret, sources)
	switch {
	case p.Refresh && len(syncable) > 0:
		p.setPhase(item, v1alpha1.SecretRefresh, secretDigest(secret))
	case !p.Refresh:
		p.considerRecreate(item, secret, sources, "left alone: it does not match the recreate selector")
	default:
		p.considerRecreate(item, secret, sources, "left alone: "+reason)
	}
}

func (p *renewalStep) advance(ctx context.Context, item *v1alpha1.SecretProgress) {
	if item.Since.After(p.now) {
		item.Since = p.timestamp()
	}
	var err error
	switch item.Phase {
	case v1alpha1.SecretRefresh:
		err = p.refresh(ctx, item)
	case v1alpha1.SecretRefreshing:
		err = p.awaitRefresh(ctx, item)
	case v1alpha1.SecretRecreate:
		err = p.recreate(ctx, item)
	case v1alpha1.SecretRecreating:
		err = p.awaitRecreate(ctx, item)
	default:
		item.Phase = v1alpha1.SecretDone
	}
	if err != nil && (apierrors.IsForbidden(err) || p.timedOut(item)) {
		p.fail(item, ReasonRenewalFailed, fmt.Sprintf("not renewed: %v", withoutUIDs(err)))
	}
}

func (p *renewalStep) read(ctx context.Context, item *v1alpha1.SecretProgress) (*corev1.Secret, []source, error) {
	sources, err := p.sources()
	if err != nil {
		return nil, nil, err
	}
	secret, err := p.secret(ctx, p.key(item))
	return secret, sources[item.Name], err
}

func (p *renewalStep) key(item *v1alpha1.SecretProgress) client.ObjectKey {
	return client.ObjectKey{Namespace: p.Pod.Namespace, Name: item.Name}
}

func (p *renewalStep) setPhase(item *v1alpha1.SecretProgress, phase v1alpha1.SecretPhase, digest string) {
	*item = v1alpha1.SecretProgress{Name: item.Name, Phase: phase, Since: p.timestamp(), Digest: digest}
	p.hasNewAction = p.hasNewAction || phase == v1alpha1.SecretRefresh || phase == v1alpha1.SecretRecreate
}

// timestamp returns the time as a record stores it, in whole seconds.
func (p *renewalStep) timestamp() metav1.Time { return metav1.NewTime(p.now.Truncate(time.Second)) }

// timedOut reports whether the phase has timed out. It adds the second that the stored time may have lost.
func (p *renewalStep) timedOut(item *v1alpha1.SecretProgress) bool {
	return p.now.Sub(item.Since.Time)-time.Second >= p.Timeout
}

func (p *renewalStep) requeueAfter(state *v1alpha1.SecretRecord) time.Duration {
	if p.hasNewAction || !slices.ContainsFunc(state.Secrets, unfinished) {
		return 0
	}
	wait := maxPoll
	for _, item := range state.Secrets {
		if unfinished(item) {
			wait = min(wait, p.now.Sub(item.Since.Time)/4)
		}
	}
	return max(wait, minPoll)
}

func unfinished(item v1alpha1.SecretProgress) bool { return item.Phase != v1alpha1.SecretDone }
