package registry

import (
	"context"
	"fmt"
	"strings"
	"time"

	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

const defaultInterval = 5 * time.Minute

// Request says which repository to ask about, with what access and how often.
type Request struct {
	// Image is the repository and tag. Its digest is ignored.
	Image    imageinfo.Image
	Access   Access
	Interval time.Duration
	// NotBefore, if set, makes the answer Pending until a check that began no earlier has ended.
	NotBefore time.Time
}

func sameAnswer(a, b imageinfo.Answer) bool {
	if a.Err != nil || b.Err != nil {
		return a.Err != nil && b.Err != nil && a.Err.Message == b.Err.Message
	}
	return a.Tag == b.Tag && a.Digest == b.Digest && a.Verdict == b.Verdict
}

// Pass collects the queries of one reconcile. It is not safe for concurrent use.
type Pass struct {
	checker *Checker
	key     string
	notify  func()
	asked   map[*watch]bool
}

// Begin starts a pass for the subscriber key. Each query is checked at its interval until a later pass with the same key ends
// without asking it. notify is called when an answer arrives or changes, and must not block.
func (c *Checker) Begin(key string, notify func()) *Pass {
	return &Pass{checker: c, key: key, notify: notify, asked: map[*watch]bool{}}
}

// Forget drops all of a subscriber's queries.
func (c *Checker) Forget(key string) { c.Begin(key, nil).End() }

// End drops the subscriber's queries that this pass did not ask.
func (p *Pass) End() {
	c := p.checker
	c.mu.Lock()
	defer c.mu.Unlock()
	for w := range c.asked[p.key] {
		if p.asked[w] {
			continue
		}
		delete(c.asked[p.key], w)
		delete(w.subscribers, p.key)
		if len(w.subscribers) == 0 {
			w.lastAsked, w.interval, w.wanted = time.Now(), 0, time.Time{}
			c.counts[w.key.namespace].idle[w] = true
			c.schedule(w)
		}
	}
	if len(c.asked[p.key]) == 0 {
		delete(c.asked, p.key)
	}
}

// Tag asks for the digest of the request's tag.
func (p *Pass) Tag(r Request) imageinfo.Answer {
	tag := r.Image.Tag
	return p.ask(r, "tag "+tag, false, func(ctx context.Context, repo repository) (imageinfo.Answer, *checkError) {
		found, err := repo.describe(ctx, tag)
		return imageinfo.Answer{Tag: tag, Digest: found.digest, Index: found.index}, err
	})
}

// Highest asks for the highest tag in an order, from the request's tag upwards, and its digest.
func (p *Pass) Highest(r Request, order imageinfo.TagOrder) imageinfo.Answer {
	current := r.Image.Tag
	key := fmt.Sprintf("highest %s %T %s", current, order, order)
	return p.ask(r, key, false, func(ctx context.Context, repo repository) (imageinfo.Answer, *checkError) {
		_, anyTag := order.(*imageinfo.Pattern)
		tags, err := repo.tags(ctx, anyTag)
		if err != nil {
			return imageinfo.Answer{}, err
		}
		tag, lower := imageinfo.HighestFew(order, current, tags)
		found, err := repo.describe(ctx, tag)
		return imageinfo.Answer{Tag: tag, Lower: lower, Digest: found.digest, Index: found.index}, err
	})
}

// Verify asks whether a digest has a signature that is trusted. If it has none, the error has the reason Unverified, and the
// registry is asked again at each interval. Once it has one, it is not.
func (p *Pass) Verify(r Request, digest string, trust *imageinfo.Trust) imageinfo.Answer {
	if !imageinfo.IsDigest(digest) {
		return notDigest(digest)
	}
	return p.ask(r, "verify "+digest+" "+trust.ID, true, func(ctx context.Context, repo repository) (imageinfo.Answer, *checkError) {
		return imageinfo.Answer{Digest: digest}, repo.verify(ctx, digest, trust)
	})
}

// Labels asks for the OCI version and revision of a digest.
func (p *Pass) Labels(r Request, digest string) imageinfo.Answer {
	if !imageinfo.IsDigest(digest) {
		return notDigest(digest)
	}
	return p.ask(r, "labels "+digest, true, func(ctx context.Context, repo repository) (imageinfo.Answer, *checkError) {
		return repo.labels(ctx, digest)
	})
}

// Exists asks whether the repository still has a digest. If the registry will not serve it, the error is Unpullable.
func (p *Pass) Exists(r Request, digest string) imageinfo.Answer {
	if !imageinfo.IsDigest(digest) {
		return notDigest(digest)
	}
	return p.ask(r, "exists "+digest, false, func(ctx context.Context, repo repository) (imageinfo.Answer, *checkError) {
		found, err := repo.describe(ctx, digest)
		return imageinfo.Answer{Digest: digest, Index: found.index}, err
	})
}

// Compare asks whether a container with that imageID runs the build that digest names for its platform.
// The error has the reason NoPlatform if digest has no image that the platform runs.
func (p *Pass) Compare(r Request, imageID, digest string, platform imageinfo.Platform) imageinfo.Answer {
	running, ok := imageinfo.ParseImageID(imageID)
	switch {
	case !imageinfo.IsDigest(digest):
		return notDigest(digest)
	case running.Digest == digest:
		return imageinfo.Answer{Verdict: imageinfo.Same}
	case !ok || platform.OS == "" || platform.Architecture == "":
		return imageinfo.Answer{Verdict: imageinfo.Unknown}
	}
	key := strings.Join([]string{"compare", running.Repository, running.Digest, digest, platform.String()}, " ")
	return p.ask(r, key, true, func(ctx context.Context, repo repository) (imageinfo.Answer, *checkError) {
		verdict, err := repo.compare(ctx, running, digest, platform)
		return imageinfo.Answer{Verdict: verdict}, err
	})
}

func notDigest(s string) imageinfo.Answer {
	return imageinfo.Answer{Err: failf(imageinfo.NotFound, "%.80q is not a digest", s).public()}
}

func (p *Pass) ask(r Request, text string, constant bool, ask query) imageinfo.Answer {
	key := watchKey{
		query: text, repository: r.Image.Repository(), cloudIdentity: r.Access.CloudIdentity,
		namespace: r.Access.Namespace, account: r.Access.ServiceAccount, secrets: strings.Join(r.Access.PullSecrets, "\x00"),
		ownSecrets: r.Access.OwnPullSecrets,
	}
	s := &subscriber{notify: p.notify, interval: r.Interval, notBefore: r.NotBefore}
	if s.interval <= 0 {
		s.interval = defaultInterval
	}

	c := p.checker
	c.mu.Lock()
	defer c.mu.Unlock()
	w := c.watches[key]
	if w == nil {
		w = &watch{key: key, image: r.Image, access: r.Access, ask: ask, constant: constant, subscribers: map[string]*subscriber{}}
		if err := c.addWatch(w, p.key, p.notify); err != nil {
			return imageinfo.Answer{Err: err.public(), CheckedAt: time.Now()}
		}
	}
	delete(c.counts[key.namespace].idle, w)
	if len(w.subscribers) == 0 && !w.isFinal() && time.Now().After(w.expiry()) {
		// Nobody has kept this answer up to date.
		w.answer = imageinfo.Answer{}
	}
	if earlier := w.subscribers[p.key]; p.asked[w] && earlier != nil {
		// Two containers of one workload make the same query, perhaps under different policies.
		s.interval, s.notBefore = min(s.interval, earlier.interval), deadline.Latest(s.notBefore, earlier.notBefore)
	}
	s.waiting = !w.covers(s.notBefore)
	w.subscribers[p.key], p.asked[w] = s, true
	if c.asked[p.key] == nil {
		c.asked[p.key] = map[*watch]bool{}
	}
	c.asked[p.key][w] = true
	w.mergeSubscriber(s)
	c.schedule(w)
	if !w.covers(r.NotBefore) {
		return imageinfo.Answer{Pending: true}
	}
	return w.answer
}
