package registry

import (
	"cmp"
	"sync"
	"sync/atomic"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/signature"
)

const (
	// namespaceSlots is how many checks one namespace may run at a time in a session.
	namespaceSlots = 8
	// sessionSlots is how many calls all namespaces together may make at a time in a session. A call gives up its slot after
	// slowCall, so that slow repositories cannot keep the others waiting.
	sessionSlots = 32
	slowCall     = time.Second
)

// session holds the cached results and back-off for one registry and one credential. Sessions share nothing, so one credential
// never sees another's results, and a registry that is down delays only its own callers.
type session struct {
	host       string
	credential credential
	insecure   bool

	slots     chan struct{}
	plainHTTP atomic.Bool
	// pause is the back-off that the registry has asked for. It applies to every namespace.
	pause  backoff
	queues resultCache[string, *namespaceQueue] // by namespace

	logins    resultCache[loginKey, login]
	digests   resultCache[object, descriptor]
	manifests resultCache[object, *manifest]
	platforms resultCache[object, v1.Platform] // by the config's digest
	tagLists  resultCache[listKey, []string]
	// signatureLists is keyed by the signed digest.
	signatureLists resultCache[object, signatureList]
	verdicts       resultCache[verdictKey, signature.Verdict]
}

// namespaceQueue is one namespace's slots and back-off in a session. Timeouts and failed connections may be caused by the repositories
// that the namespace asks about, so they do not pause other namespaces.
type namespaceQueue struct {
	slots   chan struct{}
	backoff backoff
}

// object is a tag or digest in a repository.
type object struct{ path, reference string }

func newSession(host string, cred credential, insecure bool) *session {
	s := &session{host: host, credential: cred, insecure: insecure, slots: make(chan struct{}, sessionSlots)}
	s.logins.size, s.manifests.size, s.platforms.size, s.tagLists.size = login.size, (*manifest).size, platformSize, stringsSize
	s.signatureLists.size = signatureList.size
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

func (s *session) queueOf(namespace string) *namespaceQueue {
	return s.queues.getOrCreate(namespace, func() *namespaceQueue { return &namespaceQueue{slots: make(chan struct{}, namespaceSlots)} })
}

// attempt makes a call unless a back-off forbids it. A back-off that began before notBefore is ignored, so that a check which
// a user or a push asked for goes ahead.
func (s *session) attempt(q *namespaceQueue, notBefore time.Time, call func() *checkError) *checkError {
	s.slots <- struct{}{}
	release := sync.OnceFunc(func() { <-s.slots })
	defer release()
	defer time.AfterFunc(slowCall, release).Stop()

	if pausedBy := cmp.Or(s.pause.pausedBy(time.Now(), notBefore), q.backoff.pausedBy(time.Now(), notBefore)); pausedBy != nil {
		failure := *pausedBy
		failure.namespaceLocal = true
		return &failure
	}
	err := call()
	if err.requestsPause() {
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
	s.signatureLists.sweep(unusedSince)
	s.verdicts.sweep(unusedSince)
}
