// Package cloud exchanges the operator's own cloud identity for a registry login. Each cloud needs two or three
// plain HTTP calls, which is far less than its SDK would add to the binary.
package cloud

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"
)

const maxBodyBytes = 1 << 20

// These hosts are the only ones that ever get a login. All are run by the cloud itself.
var (
	ecrHost          = regexp.MustCompile(`^[0-9]{12}\.dkr\.ecr(-fips)?\.([a-z]{2}(?:-[a-z]+)+-[0-9]+)\.(amazonaws\.com(?:\.cn)?)$`)
	ecrDualStackHost = regexp.MustCompile(`^[0-9]{12}\.dkr-ecr(-fips)?\.([a-z]{2}(?:-[a-z]+)+-[0-9]+)\.on\.(?:aws|amazonwebservices\.com(\.cn))$`)
	googleHost       = regexp.MustCompile(`^(([a-z0-9-]+\.)?gcr\.io|[a-z0-9-]+-docker\.pkg\.dev)$`)
	acrHost          = regexp.MustCompile(`^[a-z0-9-]+\.azurecr\.(io|cn|us)$`)
)

// Login is a user name and password for a registry.
type Login struct {
	Username, Password string
	Expires            time.Time
}

// Identity is the identity that the cloud has given the operator's pod.
type Identity struct{ client *http.Client }

// New returns the pod's identity.
func New(transport *http.Transport, timeout time.Duration) *Identity {
	transport = transport.Clone()
	if proxy := transport.Proxy; proxy != nil {
		// Only services on the node use plain HTTP, and a proxy would answer with its own identity.
		transport.Proxy = func(req *http.Request) (*url.URL, error) {
			if req.URL.Scheme == "http" {
				return nil, nil
			}
			return proxy(req)
		}
	}
	noRedirects := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Identity{client: &http.Client{Transport: transport, Timeout: timeout, CheckRedirect: noRedirects}}
}

// Serves reports whether host is a registry of a known cloud.
func Serves(host string) bool {
	return ecrHost.MatchString(host) || ecrDualStackHost.MatchString(host) || googleHost.MatchString(host) || acrHost.MatchString(host)
}

// Login logs in to a registry.
func (i *Identity) Login(ctx context.Context, host string) (Login, error) {
	switch ecr, dualStack := ecrHost.FindStringSubmatch(host), ecrDualStackHost.FindStringSubmatch(host); {
	case ecr != nil:
		return i.amazon(ctx, ecr[1] != "", ecr[2], ecr[3])
	case dualStack != nil:
		// A region's token is good for both of its host names.
		return i.amazon(ctx, dualStack[1] != "", dualStack[2], "amazonaws.com"+dualStack[3])
	case googleHost.MatchString(host):
		return i.google(ctx)
	case acrHost.MatchString(host):
		return i.azure(ctx, host)
	default:
		return Login{}, fmt.Errorf("%s is not a registry of a known cloud", host)
	}
}

func (i *Identity) send(req *http.Request) ([]byte, error) {
	resp, err := i.client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered HTTP %d", req.URL.Host, resp.StatusCode)
	}
	return io.ReadAll(io.LimitReader(resp.Body, maxBodyBytes))
}

func fetchJSON[T any](i *Identity, req *http.Request) (T, error) {
	var value T
	body, err := i.send(req)
	if err == nil && json.Unmarshal(body, &value) != nil {
		err = fmt.Errorf("%s did not send the expected JSON", req.URL.Host)
	}
	return value, err
}

func formRequest(ctx context.Context, endpoint string, form url.Values) (*http.Request, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint, strings.NewReader(form.Encode()))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return req, nil
}

// tokenFile reads the file that a variable names. It does so each time, since the kubelet rotates it.
func tokenFile(variable string) (string, error) {
	file := os.Getenv(variable)
	if file == "" {
		return "", fmt.Errorf("%s is not set: bind the operator's ServiceAccount to a cloud identity", variable)
	}
	token, err := os.ReadFile(file)
	return strings.TrimSpace(string(token)), err
}
