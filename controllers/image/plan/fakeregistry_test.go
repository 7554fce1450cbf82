package plan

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

// fakeRegistry answers every query at once. It also holds the records of a policy's other workloads.
type fakeRegistry struct {
	now time.Time
	// tags and builds hold names of builds, by tag and by digest.
	tags, builds map[string]string
	pushed       map[string]time.Time
	pruned       map[string]bool
	pushes       int
	// cachedTags, if set, is what the last check of the tags found, at checkedAt.
	cachedTags map[string]string
	checkedAt  time.Time
	outage     *imageinfo.Error
	// nodesUnreadable is for an install that cannot read nodes.
	nodesUnreadable bool

	signed          map[string]bool
	signatureOutage *imageinfo.Error
	upstream        Upstream

	blocked map[string][]Block
	records []types.UID
	writer  string
}

func newFakeRegistry() *fakeRegistry {
	return &fakeRegistry{
		now:  time.Date(2026, time.March, 2, 12, 0, 0, 0, time.UTC),
		tags: map[string]string{}, builds: map[string]string{}, pushed: map[string]time.Time{}, pruned: map[string]bool{}, blocked: map[string][]Block{},
		signed: map[string]bool{},
	}
}

func (f *fakeRegistry) push(tag, build string) {
	if f.tags[tag] != build {
		f.tags[tag], f.pushed[tag], f.pushes = build, f.now, f.pushes+1
	}
	f.builds[digestFor(build)] = build
	delete(f.pruned, build)
}

// stopChecking keeps the answers as they are now, and any fresher one Pending.
func (f *fakeRegistry) stopChecking() {
	f.cachedTags, f.checkedAt = maps.Clone(f.tags), f.now
}

func (f *fakeRegistry) tag(q TagQuery) imageinfo.Answer {
	tags, checkedAt := f.tags, f.now
	if f.cachedTags != nil {
		tags, checkedAt = f.cachedTags, f.checkedAt
	}
	tag := q.Image.Tag
	var lower []string
	if q.Order != nil {
		tag, lower = imageinfo.HighestFew(q.Order, tag, slices.Sorted(maps.Keys(tags)))
	}
	switch {
	case q.NotBefore.After(checkedAt):
		return imageinfo.Answer{Pending: true}
	case f.outage != nil:
		return imageinfo.Answer{Err: f.outage, CheckedAt: checkedAt}
	case tags[tag] == "":
		return imageinfo.Answer{Err: &imageinfo.Error{Reason: imageinfo.NotFound, Message: "no such tag"}, CheckedAt: checkedAt}
	}
	return imageinfo.Answer{Tag: tag, Lower: lower, Digest: digestFor(tags[tag]), Since: f.pushed[tag], CheckedAt: checkedAt}
}

func (f *fakeRegistry) has(digest string) bool {
	return f.builds[digest] != "" && !f.pruned[f.builds[digest]]
}

func (f *fakeRegistry) exists(digest string) imageinfo.Answer {
	if !f.has(digest) {
		return imageinfo.Answer{Err: &imageinfo.Error{Reason: imageinfo.NotFound}}
	}
	return imageinfo.Answer{Digest: digest}
}

func (f *fakeRegistry) compare(id, digest string, platform imageinfo.Platform) imageinfo.Answer {
	switch running, _ := imageinfo.ParseImageID(id); {
	case running.Digest == digest:
		return imageinfo.Answer{Verdict: imageinfo.Same}
	case platform.OS == "" || !f.has(running.Digest):
		return imageinfo.Answer{Verdict: imageinfo.Unknown}
	}
	return imageinfo.Answer{Verdict: imageinfo.Different}
}

func (f *fakeRegistry) answer(query Query) (answer Answer) {
	switch q := query.(type) {
	case TagQuery:
		answer.Registry = f.tag(q)
	case DigestQuery:
		answer.Registry = f.exists(q.Digest)
	case CompareQuery:
		answer.Registry = f.compare(q.ImageID, q.Digest, q.Platform)
	case SignatureQuery:
		if answer.Registry.Err = f.signatureOutage; f.signatureOutage == nil && !f.signed[f.builds[q.Digest]] {
			answer.Registry.Err = &imageinfo.Error{Reason: imageinfo.Unverified, Message: "has no signature"}
		}
	case UpstreamQuery:
		answer.Upstream = f.upstream
	case PlatformsQuery:
		if !f.nodesUnreadable {
			answer.Platforms = map[string]imageinfo.Platform{"node": {OS: "linux", Architecture: "amd64"}}
		}
	case SinglePlatformQuery:
		answer.Yes = !f.nodesUnreadable
	case BlocksQuery:
		answer.Blocks = f.blocked[q.Key.Digest]
	case RecordQuery:
		answer.Yes = slices.Contains(f.records, q.UID)
	case WriterQuery:
		answer.Writer = f.writer
	}
	return answer
}
