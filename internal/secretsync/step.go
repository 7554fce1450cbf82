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
)

// The wait between looks at a provider grows from minPoll to maxPoll.
const (
	minPoll = 500 * time.Millisecond
	maxPoll = 5 * time.Second
)

// Step takes the renewal of a pod's Secrets one step further, and never waits.
//
// With no state it only reads, and returns the plan. It acts only on what an earlier state announced,
// and judges each action again from the request and the cluster, so a forged state allows nothing.
// A step may be repeated, and a renewal may be abandoned at any point, as Start sees backups through.
// Failures are retried until the timeout and then reported as Events; the only error is that of ctx.
func (s *Syncer) Step(ctx context.Context, req action.RenewSecrets) (action.SecretRenewal, error) {
	state := req.Previous
	p := &pass{Syncer: s, RenewSecrets: req, now: s.clock.Now()}
	p.sources = sync.OnceValues(func() (map[string][]source, error) { return s.sourcesOf(ctx, req.Pod) })
	next := &v1alpha1.SecretRecord{}
	for _, name := range first(Uses(&req.Pod.Spec).Secrets, v1alpha1.MaxSecretsPerPod) {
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

// A pass is one Step.
type pass struct {
	*Syncer
	action.RenewSecrets
	now     time.Time
	sources func() (map[string][]source, error)
	events  []action.Event
	// announced is set once the state names an action that has not been tried.
	announced bool
}

func (p *pass) plan(ctx context.Context, item *v1alpha1.SecretProgress) {
	secret, sources, err := p.read(ctx, item)
	if err != nil {
		// The next step reads again, and gives up in time.
		p.enter(item, v1alpha1.SecretRefresh, "")
		return
	}
	willing, reason := refreshable(secret, sources)
	switch {
	case p.Refresh && len(willing) > 0:
		p.enter(item, v1alpha1.SecretRefresh, secretDigest(secret))
	case !p.Refresh:
		p.considerRecreate(item, secret, sources, "left alone: it does not match the recreate selector")
	default:
		p.considerRecreate(item, secret, sources, "left alone: "+reason)
	}
}

func (p *pass) advance(ctx context.Context, item *v1alpha1.SecretProgress) {
	if item.Since.After(p.now) {
		item.Since = p.stamp()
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
	if err != nil && (apierrors.IsForbidden(err) || p.overdue(item)) {
		p.fail(item, ReasonRenewalFailed, fmt.Sprintf("not renewed: %v", withoutUIDs(err)))
	}
}

func (p *pass) read(ctx context.Context, item *v1alpha1.SecretProgress) (*corev1.Secret, []source, error) {
	sources, err := p.sources()
	if err != nil {
		return nil, nil, err
	}
	secret, err := p.secret(ctx, p.key(item))
	return secret, sources[item.Name], err
}

func (p *pass) key(item *v1alpha1.SecretProgress) client.ObjectKey {
	return client.ObjectKey{Namespace: p.Pod.Namespace, Name: item.Name}
}

func (p *pass) enter(item *v1alpha1.SecretProgress, phase v1alpha1.SecretPhase, digest string) {
	*item = v1alpha1.SecretProgress{Name: item.Name, Phase: phase, Since: p.stamp(), Digest: digest}
	p.announced = p.announced || phase == v1alpha1.SecretRefresh || phase == v1alpha1.SecretRecreate
}

// stamp is the time as a record keeps it, in whole seconds.
func (p *pass) stamp() metav1.Time { return metav1.NewTime(p.now.Truncate(time.Second)) }

// overdue allows for the second that stamp may have cut off.
func (p *pass) overdue(item *v1alpha1.SecretProgress) bool {
	return p.now.Sub(item.Since.Time)-time.Second >= p.Timeout
}

func (p *pass) requeueAfter(state *v1alpha1.SecretRecord) time.Duration {
	if p.announced || !slices.ContainsFunc(state.Secrets, unfinished) {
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
