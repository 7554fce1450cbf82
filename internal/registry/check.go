package registry

import (
	"context"
	"slices"
	"time"

	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

// maxFailureAge is the longest that a server error is believed, however long the interval.
const maxFailureAge = time.Minute

// question is what a watch asks of a repository.
type question func(ctx context.Context, r repository) (imageinfo.Answer, *checkError)

// check is one attempt to answer a question. It reuses what other checks have fetched under the same credential
// within the interval, and notes how old the oldest of that is and when the first of it expires.
type check struct {
	interval  time.Duration
	notBefore time.Time
	tenant    *tenant

	asOf, expires time.Time
}

func expiry[V any](c *check, r result[V]) time.Time {
	switch {
	case r.err != nil && !r.err.retryAt.IsZero():
		return r.err.retryAt
	case r.err != nil && r.err.Reason == imageinfo.Unreachable:
		return r.ended.Add(min(c.interval, maxFailureAge))
	default:
		return r.ended.Add(c.interval)
	}
}

func usable[V any](c *check, r result[V]) bool {
	return !r.began.Before(c.notBefore) && time.Now().Before(expiry(c, r))
}

func consult[V any](c *check, r result[V]) {
	c.asOf, c.expires = deadline.Earliest(c.asOf, r.began), deadline.Earliest(c.expires, expiry(c, r))
}

// fresh returns a result that is within the interval, fetching it if need be.
func fresh[K comparable, V any](c *check, m *memo[K, V], key K, fetch func() (V, *checkError)) (V, *checkError) {
	got := m.get(key, func(r result[V]) bool { return usable(c, r) }, fetch)
	m.hold(key, c.interval)
	m.charge(c.tenant, key, got.value)
	consult(c, got)
	return got.value, got.err
}

// immutable returns a result that cannot change, fetching it until that has worked once.
func immutable[K comparable, V any](c *check, m *memo[K, V], key K, fetch func() (V, *checkError)) (V, *checkError) {
	got := m.get(key, func(r result[V]) bool { return r.err == nil || usable(c, r) }, fetch)
	m.charge(c.tenant, key, got.value)
	if got.err != nil {
		consult(c, got)
	}
	return got.value, got.err
}

// When every credential fails, the failure that ranks highest is reported. A 404 ranks low, since
// some registries answer that to a credential without access. A failure that is not listed is the same for all.
var failureRank = map[imageinfo.Reason]int{imageinfo.Unauthorized: 1, imageinfo.NotFound: 2, imageinfo.BadResponse: 3, imageinfo.RateLimited: 4, imageinfo.Withheld: 5}

// answer asks with each of the workload's credentials until one works.
func (c *Checker) answer(ctx context.Context, chk *check, image imageinfo.Image, access Access, ask question) (imageinfo.Answer, *checkError) {
	origin := imageLocation(image)
	if len(c.settings.allowed) > 0 && !c.settings.allowed.match(origin) {
		return imageinfo.Answer{}, failf(imageinfo.Refused, "%s is not checked: it is not in --allowed-registries", origin)
	}
	at := c.settings.mirrors.apply(origin)
	named := at
	if at == origin {
		// The kubelet tells Docker Hub's names apart.
		named.host = image.Registry
	}
	credentials, problems := c.credentials.find(ctx, chk, access, named)
	// Looking for a better credential costs the registry nothing: an unchanged one's failure is remembered.
	retrySoon := func() { chk.expires = deadline.Earliest(chk.expires, time.Now().Add(min(chk.interval, maxSecretAge))) }
	if malformed := problemOf(problems, imageinfo.BadResponse); malformed != nil {
		retrySoon()
		return imageinfo.Answer{}, failf(imageinfo.Unauthorized, "%s, so the kubelet pulls no image for a pod that names it: correct the Secret", malformed.Message)
	}
	matching := slices.ContainsFunc(credentials, func(c credential) bool { return c != credential{} })
	if len(credentials) == 0 {
		// As for the kubelet, only then: an image that its pods could not pull must not be delivered.
		credentials = []credential{{}}
	}
	var failure *checkError
	began := chk.asOf
	for _, credential := range credentials {
		// An old failure of one credential does not age what the next one finds.
		chk.asOf = began
		answer, err := c.askAs(ctx, chk, credential, at, ask)
		if err == nil {
			return answer, nil
		}
		if failureRank[err.Reason] == 0 {
			return imageinfo.Answer{}, err
		}
		if failure == nil || failureRank[err.Reason] > failureRank[failure.Reason] {
			failure = err
		}
	}
	retrySoon()
	// A 404 without the right credential must not pass for a pruned image.
	unread := problemOf(problems, imageinfo.Unreachable) != nil
	if failure.Reason == imageinfo.Unauthorized || failure.Reason == imageinfo.NotFound && unread {
		failure = explainDenial(failure, access, matching, problems)
	}
	return imageinfo.Answer{}, failure
}

// askAs asks with one credential. It waits for the namespace's slot before it starts on anything that is shared:
// another namespace that wants the same result would otherwise wait for that slot too.
func (c *Checker) askAs(ctx context.Context, chk *check, cred credential, at location, ask question) (imageinfo.Answer, *checkError) {
	s, key := c.session(at.host, cred), sessionKey{at.host, cred}
	q := s.queueOf(chk.tenant.namespace)
	q.slots <- struct{}{}
	defer func() { <-q.slots }()
	answer, err := ask(ctx, repository{session: s, checker: c, check: chk, queue: q, path: at.path})
	s.queues.charge(chk.tenant, chk.tenant.namespace, q)
	c.sessions.charge(chk.tenant, key, s)
	c.sessions.hold(key, chk.interval)
	return answer, err
}
