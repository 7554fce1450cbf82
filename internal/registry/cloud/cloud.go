// Package cloud exchanges the operator's own cloud identity for a registry login, through each cloud's SDK.
// The SDKs add about 2 MiB to the operator's resident memory, nearly all of it the code of the AWS SDK.
//
// It reads the environment variables and token files that the cloud gives the pod. It connects to the cloud's metadata,
// identity and registry services, and only when Login is called. It reads and writes nothing in the cluster.
package cloud

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"time"
)

// Only these hosts get a login. The cloud itself runs all of them, so a tenant cannot direct the login to a server of its own.
var (
	ecrHost          = regexp.MustCompile(`^[0-9]{12}\.dkr\.ecr(-fips)?\.([a-z]{2}(?:-[a-z]+)+-[0-9]+)\.amazonaws\.com(?:\.cn)?$`)
	ecrDualStackHost = regexp.MustCompile(`^[0-9]{12}\.dkr-ecr(-fips)?\.([a-z]{2}(?:-[a-z]+)+-[0-9]+)\.on\.(?:aws|amazonwebservices\.com\.cn)$`)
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

// New returns the pod's identity. Every SDK sends its requests through a copy of transport.
func New(transport *http.Transport, timeout time.Duration) *Identity {
	return &Identity{client: &http.Client{Transport: newStrictTransport(transport), Timeout: timeout}}
}

// Serves reports whether host is a registry of a known cloud.
func Serves(host string) bool {
	return ecrHost.MatchString(host) || ecrDualStackHost.MatchString(host) || googleHost.MatchString(host) || acrHost.MatchString(host)
}

// Login logs in to a registry.
func (i *Identity) Login(ctx context.Context, host string) (Login, error) {
	switch ecr, dualStack := ecrHost.FindStringSubmatch(host), ecrDualStackHost.FindStringSubmatch(host); {
	case ecr != nil:
		return i.amazon(ctx, ecr[1] != "", ecr[2])
	case dualStack != nil:
		// A region's token is valid for both of its host names.
		return i.amazon(ctx, dualStack[1] != "", dualStack[2])
	case googleHost.MatchString(host):
		return i.google(ctx)
	case acrHost.MatchString(host):
		return i.azure(ctx, host)
	default:
		return Login{}, fmt.Errorf("%s is not a registry of a known cloud", host)
	}
}

// readTokenFile reads the file that an environment variable names. It is not cached, because the kubelet rotates it.
func readTokenFile(variable string) (string, error) {
	file := os.Getenv(variable)
	if file == "" {
		return "", fmt.Errorf("%s is not set: bind the operator's ServiceAccount to a cloud identity", variable)
	}
	token, err := os.ReadFile(file)
	return strings.TrimSpace(string(token)), err
}
