package registry

import (
	"time"

	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

// minSpacing is the shortest time between two checks of a watch, however many pushes and requests ask for one.
const minSpacing = time.Second

// afterPush lists the delays after a push notification at which to check. One check is not enough: the distribution registry
// notifies before it moves the tag, and a replicated registry may answer from a stale replica.
var afterPush = []time.Duration{0, 3 * time.Second, 30 * time.Second}

type watchKey struct {
	query, repository  string
	namespace, account string
	secrets            string
	ownSecrets         bool
	cloudIdentity      bool
}

// watch is one query about one repository, shared by workloads with the same access. The Checker's lock guards it.
type watch struct {
	key    watchKey
	image  imageinfo.Image
	access Access
	ask    query
	// constant is set if an answer, once there is one, can never change.
	constant bool

	subscribers map[string]*subscriber
	// interval is the subscribers' shortest interval, and wanted is their earliest notBefore that no check has met yet. Both are
	// stored so that a query's cost does not grow with the subscribers. Each check recomputes them.
	interval time.Duration
	wanted   time.Time

	answer      imageinfo.Answer
	lastSuccess imageinfo.Answer // the last answer without an error
	expires     time.Time
	// checkedFor is the interval that expires was worked out for.
	checkedFor time.Duration

	pushed, began, lastAsked time.Time
	running                  bool
	timer                    *time.Timer
}

type subscriber struct {
	notify    func()
	interval  time.Duration
	notBefore time.Time
	// waiting is set if the subscriber was told Pending. It is then notified of the next answer, even an unchanged one.
	waiting bool
}

func (w *watch) isFinal() bool {
	return w.constant && !w.answer.CheckedAt.IsZero() && w.answer.Err == nil
}

// covers reports whether the answer comes from a check that began at or after notBefore, or can never change.
func (w *watch) covers(notBefore time.Time) bool {
	return w.isFinal() || !w.answer.CheckedAt.IsZero() && !w.answer.CheckedAt.Before(notBefore)
}

// pushChecks returns the last time up to t, and the first after it, at which the latest push calls for a check.
// Either may be zero.
func (w *watch) pushChecks(t time.Time) (last, next time.Time) {
	for _, delay := range afterPush {
		at := w.pushed.Add(delay)
		if at.After(t) {
			return last, at
		}
		last = at
	}
	return last, time.Time{}
}

// expiry returns when the answer becomes stale, through its age or a push.
func (w *watch) expiry() time.Time {
	_, next := w.pushChecks(w.began)
	return deadline.Earliest(w.expires, next)
}

// due returns when to check next.
func (w *watch) due() time.Time {
	due := w.expiry()
	if w.answer.CheckedAt.IsZero() || w.interval < w.checkedFor {
		due = time.Now()
	}
	due = deadline.Earliest(due, w.wanted)
	return deadline.Latest(due, w.began.Add(min(minSpacing, w.interval)))
}

func (c *Checker) schedule(w *watch) {
	if w.timer != nil {
		w.timer.Stop()
	}
	if len(w.subscribers) > 0 && !w.running && !w.isFinal() && c.ctx.Err() == nil {
		w.timer = time.AfterFunc(time.Until(w.due()), func() { c.run(w) })
	}
}

func (c *Checker) run(w *watch) {
	chk := c.begin(w)
	if chk == nil {
		return
	}
	chk.budget = c.budgetOf(w.access.Namespace, chk.interval)
	answer, err := c.answer(c.ctx, chk, w.image, w.access, w.ask)
	answer.Err = err.public()
	if c.ctx.Err() != nil {
		return
	}
	for _, notify := range c.finish(w, chk, answer) {
		notify()
	}
}

func (c *Checker) begin(w *watch) *check {
	c.mu.Lock()
	defer c.mu.Unlock()
	if w.running || len(w.subscribers) == 0 || c.ctx.Err() != nil {
		return nil
	}
	w.running, w.began = true, time.Now()
	pushed, _ := w.pushChecks(w.began)
	chk := &check{interval: w.interval, notBefore: pushed, asOf: w.began}
	for _, s := range w.subscribers {
		if !s.notBefore.After(w.began) {
			chk.notBefore = deadline.Latest(chk.notBefore, s.notBefore)
		}
	}
	return chk
}

// finish stores an answer, and returns the subscribers to notify.
func (c *Checker) finish(w *watch, chk *check, answer imageinfo.Answer) []func() {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	answer.CheckedAt = chk.asOf
	if answer.Err == nil {
		// Since is kept across an outage, so that a digest does not look new again.
		answer.Since = now
		if !w.lastSuccess.Since.IsZero() && sameAnswer(w.lastSuccess, answer) {
			answer.Since = w.lastSuccess.Since
		}
		w.lastSuccess = answer
	}
	changed := !sameAnswer(answer, w.answer)
	w.answer, w.running, w.expires, w.checkedFor = answer, false, chk.expires, chk.interval
	if w.expires.IsZero() {
		w.expires = now.Add(chk.interval)
	}

	var callbacks []func()
	w.interval, w.wanted = 0, time.Time{}
	for _, s := range w.subscribers {
		covered := w.covers(s.notBefore)
		if changed || s.waiting && covered {
			callbacks = append(callbacks, s.notify)
		}
		s.waiting = !covered
		w.mergeSubscriber(s)
	}
	c.schedule(w)
	return callbacks
}

// mergeSubscriber merges a subscriber's interval and notBefore into the watch.
func (w *watch) mergeSubscriber(s *subscriber) {
	if w.interval == 0 || s.interval < w.interval {
		w.interval = s.interval
	}
	if s.waiting {
		w.wanted = deadline.Earliest(w.wanted, s.notBefore)
	}
}
