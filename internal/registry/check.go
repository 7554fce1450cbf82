package registry

import (
	"context"
	"slices"
	"time"

	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

// maxFailureAge is the longest that a server error is cached, however long the interval.
const maxFailureAge = time.Minute

// query is the request that a watch makes of a repository at each check.
type query func(ctx context.Context, r repository) (imageinfo.Answer, *checkError)

// check is one run of a watch's query. It reuses what other checks have fetched with the same credential within the interval.
// asOf is when the oldest result that it used was requested, and expires is when the first of them expires.
type check struct {
	interval  time.Duration
	notBefore time.Time
	budget    *namespaceBudget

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

func recordUse[V any](c *check, r result[V]) {
	c.asOf, c.expires = deadline.Earliest(c.asOf, r.began), deadline.Earliest(c.expires, expiry(c, r))
}

// getFresh returns a result that is within the interval, fetching it if need be.
func getFresh[K comparable, V any](c *check, m *resultCache[K, V], key K, fetch func() (V, *checkError)) (V, *checkError) {
	got := m.get(key, func(r result[V]) bool { return usable(c, r) }, fetch)
	m.keepFor(key, c.interval)
	m.charge(c.budget, key, got.value)
	recordUse(c, got)
	return got.value, got.err
}

// getImmutable returns a result that cannot change, fetching it until that has worked once.
func getImmutable[K comparable, V any](c *check, m *resultCache[K, V], key K, fetch func() (V, *checkError)) (V, *checkError) {
	got := m.get(key, func(r result[V]) bool { return r.err == nil || usable(c, r) }, fetch)
	m.charge(c.budget, key, got.value)
	if got.err != nil {
		recordUse(c, got)
	}
	return got.value, got.err
}

// failureRank chooses the failure to report when every credential fails: the highest wins. A 404 ranks low, because some
// registries send it to a credential without access. A reason that is not listed would be the same for every credential.
var failureRank = map[imageinfo.Reason]int{imageinfo.Unauthorized: 1, imageinfo.NotFound: 2, imageinfo.BadResponse: 3, imageinfo.RateLimited: 4, imageinfo.Withheld: 5}

// answer runs the query with each of the workload's credentials until one works.
func (c *Checker) answer(ctx context.Context, chk *check, image imageinfo.Image, access Access, ask query) (imageinfo.Answer, *checkError) {
	origin := imageLocation(image)
	if len(c.settings.allowed) > 0 && !c.settings.allowed.match(origin) {
		return imageinfo.Answer{}, failf(imageinfo.Refused, "%s is not checked: it is not in --allowed-registries", origin)
	}
	at := c.settings.mirrors.apply(origin)
	named := at
	if at == origin {
		// Credentials are matched against the host as written, because the kubelet treats Docker Hub's names as different hosts.
		named.host = image.Registry
	}
	credentials, problems := c.credentials.find(ctx, chk, access, named)
	// Retrying soon finds a new credential quickly. It costs the registry nothing, because an unchanged credential's failure is
	// cached.
	retrySoon := func() { chk.expires = deadline.Earliest(chk.expires, time.Now().Add(min(chk.interval, maxSecretAge))) }
	if malformed := findProblem(problems, imageinfo.BadResponse); malformed != nil {
		retrySoon()
		return imageinfo.Answer{}, failf(imageinfo.Unauthorized, "%s, so the kubelet pulls no image for a pod that names it: correct the Secret", malformed.Message)
	}
	matching := slices.ContainsFunc(credentials, func(c credential) bool { return c != credential{} })
	if len(credentials) == 0 {
		// Like the kubelet, go anonymous only if no credential matches, so that no image is delivered that the pods cannot pull.
		credentials = []credential{{}}
	}
	var failure *checkError
	began := chk.asOf
	for _, credential := range credentials {
		// A cached failure of one credential must not make the next credential's result look older.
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
	// If a credential could not be read, a 404 must not be taken to mean that the image was deleted.
	unread := findProblem(problems, imageinfo.Unreachable) != nil
	if failure.Reason == imageinfo.Unauthorized || failure.Reason == imageinfo.NotFound && unread {
		failure = explainDenial(failure, access, matching, problems)
	}
	return imageinfo.Answer{}, failure
}

// askAs runs the query with one credential. It takes the namespace's slot before it starts any shared fetch. Otherwise another
// namespace that wants the same result would wait for that slot too.
func (c *Checker) askAs(ctx context.Context, chk *check, cred credential, at location, ask query) (imageinfo.Answer, *checkError) {
	s, key := c.session(at.host, cred), sessionKey{at.host, cred}
	q := s.queueOf(chk.budget.namespace)
	q.slots <- struct{}{}
	defer func() { <-q.slots }()
	answer, err := ask(ctx, repository{session: s, checker: c, check: chk, queue: q, path: at.path})
	s.queues.charge(chk.budget, chk.budget.namespace, q)
	c.sessions.charge(chk.budget, key, s)
	c.sessions.keepFor(key, chk.interval)
	return answer, err
}
