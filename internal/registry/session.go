package registry

import (
	"cmp"
	"sync"
	"sync/atomic"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

const (
	// namespaceSlots is how many checks one namespace has under way in a session.
	namespaceSlots = 8
	// sessionSlots is how many calls all namespaces together have under way in a session. A call gives up its slot
	// after slowCall, so that slow repositories cannot keep the others waiting.
	sessionSlots = 32
	slowCall     = time.Second
)

// session is all that is known about one registry under one credential. Sessions share no results or
// back-off, so neither can cross from one credential to another, and a dead registry holds up only its own callers.
type session struct {
	host       string
	credential credential
	insecure   bool

	slots     chan struct{}
	plainHTTP atomic.Bool
	// pause is the back-off that the registry has asked for. It binds every namespace.
	pause  backoff
	queues memo[string, *queue] // by namespace

	logins    memo[loginKey, login]
	digests   memo[object, descriptor]
	manifests memo[object, *manifest]
	platforms memo[object, v1.Platform] // by the config's digest
	tagLists  memo[string, []string]
}

// queue is one namespace's use of a session. Timeouts and failed connections may be down to the repositories that
// the namespace asks about, so they hold back no other.
type queue struct {
	slots   chan struct{}
	backoff backoff
}

// object is a tag or digest in a repository.
type object struct{ path, reference string }

func newSession(host string, cred credential, insecure bool) *session {
	s := &session{host: host, credential: cred, insecure: insecure, slots: make(chan struct{}, sessionSlots)}
	s.logins.size, s.manifests.size, s.platforms.size, s.tagLists.size = login.size, (*manifest).size, platformSize, stringsSize
	return s
}

func (s *session) size() int {
	c := s.credential
	return stringsSize([]string{s.host, c.username, c.password, c.identityToken, c.registryToken})
}

func (s *session) apiHost() string {
	if s.host == imageinfo.DockerHub {
		return "registry-1.docker.io"
	}
	return s.host
}

func (s *session) queueOf(namespace string) *queue {
	return s.queues.once(namespace, func() *queue { return &queue{slots: make(chan struct{}, namespaceSlots)} })
}

// attempt makes a call unless a back-off forbids it. notBefore lets a check that someone asked for through a
// back-off that began earlier.
func (s *session) attempt(q *queue, notBefore time.Time, call func() *checkError) *checkError {
	s.slots <- struct{}{}
	release := sync.OnceFunc(func() { <-s.slots })
	defer release()
	defer time.AfterFunc(slowCall, release).Stop()

	if held := cmp.Or(s.pause.held(time.Now(), notBefore), q.backoff.held(time.Now(), notBefore)); held != nil {
		failure := *held
		failure.unshared = true
		return &failure
	}
	err := call()
	if err.demandsPause() {
		return s.pause.record(time.Now(), err)
	}
	_ = s.pause.record(time.Now(), nil)
	return q.backoff.record(time.Now(), err)
}

func (s *session) sweep(unusedSince time.Time) {
	s.queues.sweep(unusedSince)
	s.logins.sweep(unusedSince)
	s.digests.sweep(unusedSince)
	s.manifests.sweep(unusedSince)
	s.platforms.sweep(unusedSince)
	s.tagLists.sweep(unusedSince)
}
