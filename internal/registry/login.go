package registry

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	remotetransport "github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

var (
	bearerChallenge = regexp.MustCompile(`(?i)(?:^|,)\s*(bearer\s.*)`)
	writeScope      = regexp.MustCompile(`[:,](push|delete|\*)(,|$)`)
)

// loginKey identifies the requests that can share a login. A tag list has its own, because ACR needs another scope for it.
type loginKey struct {
	server, path string
	// own is set for the registry itself. A server that the registry redirects to gets an anonymous login.
	own, tags bool
}

// login is the authorization that satisfies a server's challenge. The zero value is for a server that has sent no challenge.
type login struct {
	challenge     *remotetransport.Challenge
	authorization string
	// lifetime is zero unless the login is a token.
	lifetime time.Duration
}

func (l login) size() int {
	size := len(l.authorization)
	if l.challenge != nil {
		for key, value := range l.challenge.Parameters {
			size += len(key) + len(value) + 2*stringBytes
		}
	}
	return size
}

// sendAuthorized sends a request with the cached login, and once more if the server asks for another login. Like a container
// runtime, it uses the challenge in the response to this request, which may differ from a ping's.
func (c *call) sendAuthorized(req *http.Request, own bool) (*http.Response, error) {
	key := loginKey{server: req.URL.Host, path: c.path, own: own, tags: c.op == opTags}
	sent, failure := c.authorization(req.Context(), key, nil, "")
	if failure != nil {
		return nil, failure
	}
	resp, err := c.send(req, sent)
	if err != nil || resp.StatusCode != http.StatusUnauthorized {
		return resp, err
	}
	challenge, err := parseChallenge(req.Context(), resp.Header)
	if err != nil {
		return nil, err
	}
	renewed, failure := c.authorization(req.Context(), key, challenge, sent)
	if failure != nil {
		return nil, failure
	}
	if renewed == sent {
		return resp, nil
	}
	return c.send(req, renewed)
}

// parseChallenge reads the headers of a 401, and prefers a token to a password. The library parses challenges only inside
// Ping, so Ping is given a transport that replays the headers.
func parseChallenge(ctx context.Context, header http.Header) (*remotetransport.Challenge, error) {
	for _, value := range header.Values("WWW-Authenticate") {
		if bearer := bearerChallenge.FindStringSubmatch(value); bearer != nil {
			header = http.Header{"Www-Authenticate": bearer[1:]}
			break
		}
	}
	return remotetransport.Ping(ctx, name.Registry{}, roundTripFunc(func(*http.Request) (*http.Response, error) {
		return &http.Response{StatusCode: http.StatusUnauthorized, Header: header, Body: http.NoBody}, nil
	}))
}

// authorization returns the Authorization header to send, and renews a token that is about to expire. If the server has just
// refused a header, rejected is that header and challenge is the server's new challenge.
func (c *call) authorization(ctx context.Context, key loginKey, challenge *remotetransport.Challenge, rejected string) (string, *checkError) {
	asked := time.Now()
	// A failed login forgets its challenge, since the realm may have moved.
	var last login
	got := c.logins.get(key, func(r result[login]) bool {
		switch last = r.value; {
		case r.err != nil:
			return r.ended.After(asked)
		case challenge != nil && (last.authorization == rejected || last.authorization == ""):
			return false
		default:
			return last.lifetime == 0 || time.Since(r.began) < last.lifetime*9/10
		}
	}, func() (login, *checkError) { return c.logIn(ctx, cmp.Or(challenge, last.challenge), key.own) })
	c.logins.charge(c.check.budget, key, got.value)
	return got.value.authorization, got.err
}

func (c *call) logIn(ctx context.Context, challenge *remotetransport.Challenge, own bool) (login, *checkError) {
	var as credential
	if own {
		as = c.credential
	}
	switch {
	case challenge == nil:
		return login{}, nil
	case as.registryToken != "":
		return login{authorization: "Bearer " + as.registryToken}, nil
	case challenge.Scheme == "bearer":
		return c.fetchToken(ctx, challenge, as, scopes(challenge, c.path, own))
	case challenge.Scheme == "basic" && as.basic() != "":
		return login{authorization: "Basic " + as.basic()}, nil
	default:
		return login{}, nil
	}
}

// scopes returns the challenge's scopes, except any that would allow a write, and pull rights on the repository.
// A server that the registry redirects to may know the repository by another name, so its own scopes are enough.
func scopes(challenge *remotetransport.Challenge, path string, own bool) []string {
	wanted := slices.DeleteFunc(strings.Fields(challenge.Parameters["scope"]), writeScope.MatchString)
	if pull := "repository:" + path + ":pull"; len(wanted) == 0 || own && !slices.Contains(wanted, pull) {
		wanted = append(wanted, pull)
	}
	return wanted
}

func (c *call) fetchToken(ctx context.Context, challenge *remotetransport.Challenge, as credential, scopes []string) (login, *checkError) {
	notURL := failf(imageinfo.BadResponse, "registry %s names a token service that is not a URL", c.host)
	realm, err := url.Parse(challenge.Parameters["realm"])
	if err != nil || realm.Host == "" || realm.Scheme != "https" && realm.Scheme != "http" {
		return login{}, notURL
	}
	// The library refuses a realm at a private address, such as a GitLab's, unless that is the host that it is given.
	// Our transport decides which addresses and schemes are allowed.
	service, err := name.NewRegistry(realm.Host)
	if err != nil {
		return login{}, notURL
	}
	anyScheme := *challenge
	anyScheme.Insecure = true
	auth := authn.FromConfig(authn.AuthConfig{Auth: as.basic(), IdentityToken: as.identityToken})
	token, err := remotetransport.Exchange(ctx, service, auth, roundTripFunc(c.askTokenService), scopes, &anyScheme)
	if err != nil {
		return login{}, c.tokenFailure(err)
	}
	lifetime := time.Minute // the protocol's default
	if token.ExpiresIn > 0 {
		lifetime = time.Duration(min(token.ExpiresIn, 24*60*60)) * time.Second
	}
	return login{challenge: challenge, authorization: "Bearer " + cmp.Or(token.Token, token.AccessToken), lifetime: lifetime}, nil
}

func (c *call) askTokenService(req *http.Request) (*http.Response, error) {
	token := &call{repository: c.repository, op: opToken}
	client := http.Client{CheckRedirect: checkRedirect, Transport: roundTripFunc(func(hop *http.Request) (*http.Response, error) {
		return token.send(hop, "")
	})}
	resp, err := client.Do(req)
	if err != nil {
		return nil, token.failure(err)
	}
	return resp, nil
}

func (c *call) tokenFailure(err error) *checkError {
	if checkErr, ok := errors.AsType[*checkError](err); ok {
		return checkErr
	}
	switch denied, ok := errors.AsType[*remotetransport.Error](err); {
	case !ok:
		return failf(imageinfo.BadResponse, "the token service of registry %s sent no token", c.host)
	case denied.StatusCode >= http.StatusInternalServerError:
		return failf(imageinfo.Unreachable, "the token service of registry %s failed with HTTP %d", c.host, denied.StatusCode)
	default:
		// Even a 404 is Unauthorized here, because NotFound would mean that the image was deleted.
		return failf(imageinfo.Unauthorized, "registry %s denied access to %s (HTTP %d from its token service)", c.host, c.path, denied.StatusCode)
	}
}
