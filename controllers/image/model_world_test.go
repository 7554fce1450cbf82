package image

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

const repository = "registry.example/shop/app"

// digestFor gives a named build its digest. A build whose name starts with "bad" crashes.
func digestFor(build string) string {
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(build)))
}

// modelWorld is a registry that answers at once, and the records of a policy's other workloads.
type modelWorld struct {
	now time.Time
	// tags and builds hold names of builds, by tag and by digest.
	tags, builds map[string]string
	pushed       map[string]time.Time
	pruned       map[string]bool
	pushes       int
	// remembered, if set, is what the last check of the tags found, at checkedAt.
	remembered map[string]string
	checkedAt  time.Time
	outage     *imageinfo.Error
	// blind is for an install that cannot read nodes.
	blind bool

	blocked map[string][]block
	records []types.UID
	writer  string
}

func newModelWorld() *modelWorld {
	return &modelWorld{
		now:  time.Date(2026, time.March, 2, 12, 0, 0, 0, time.UTC),
		tags: map[string]string{}, builds: map[string]string{}, pushed: map[string]time.Time{}, pruned: map[string]bool{}, blocked: map[string][]block{},
	}
}

func (m *modelWorld) push(tag, build string) {
	if m.tags[tag] != build {
		m.tags[tag], m.pushed[tag], m.pushes = build, m.now, m.pushes+1
	}
	m.builds[digestFor(build)] = build
	delete(m.pruned, build)
}

// stopChecking keeps the answers as they are now, and any fresher one Pending.
func (m *modelWorld) stopChecking() {
	m.remembered, m.checkedAt = maps.Clone(m.tags), m.now
}

func (m *modelWorld) target(image imageinfo.Image, r *rule, notBefore time.Time) imageinfo.Answer {
	tags, checkedAt := m.tags, m.now
	if m.remembered != nil {
		tags, checkedAt = m.remembered, m.checkedAt
	}
	tag := image.Tag
	if r.Semver != "" {
		tag = r.versions.Highest(tag, slices.Sorted(maps.Keys(tags)))
	}
	switch {
	case notBefore.After(checkedAt):
		return imageinfo.Answer{Pending: true}
	case m.outage != nil:
		return imageinfo.Answer{Err: m.outage, CheckedAt: checkedAt}
	case tags[tag] == "":
		return imageinfo.Answer{Err: &imageinfo.Error{Reason: imageinfo.NotFound, Message: "no such tag"}, CheckedAt: checkedAt}
	}
	return imageinfo.Answer{Tag: tag, Digest: digestFor(tags[tag]), Since: m.pushed[tag], CheckedAt: checkedAt}
}

func (m *modelWorld) has(digest string) bool {
	return m.builds[digest] != "" && !m.pruned[m.builds[digest]]
}

func (m *modelWorld) exists(_ imageinfo.Image, digest string, _ time.Time) imageinfo.Answer {
	if !m.has(digest) {
		return imageinfo.Answer{Err: &imageinfo.Error{Reason: imageinfo.NotFound}}
	}
	return imageinfo.Answer{Digest: digest}
}

func (m *modelWorld) compare(_ imageinfo.Image, id, digest string, platform imageinfo.Platform) imageinfo.Answer {
	switch running, _ := imageinfo.ParseImageID(id); {
	case running.Digest == digest:
		return imageinfo.Answer{Verdict: imageinfo.Same}
	case platform.OS == "" || !m.has(running.Digest):
		return imageinfo.Answer{Verdict: imageinfo.Unknown}
	}
	return imageinfo.Answer{Verdict: imageinfo.Different}
}

func (m *modelWorld) platform(string) imageinfo.Platform {
	if m.blind {
		return imageinfo.Platform{}
	}
	return imageinfo.Platform{OS: "linux", Architecture: "amd64"}
}

func (*modelWorld) onePlatform() bool              { return true }
func (m *modelWorld) blocks(key blockKey) []block  { return m.blocked[key.digest] }
func (m *modelWorld) hasRecord(uid types.UID) bool { return slices.Contains(m.records, uid) }
func (m *modelWorld) lastWriter(time.Time) string  { return m.writer }
