package apiserver

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/transport"

	"shipkeeper.dev/shipkeeper/internal/kubeclient"
)

// ErrKilled is what every request of a killed client fails with.
var ErrKilled = errors.New("the process was killed")

// Kill is a moment at which a client stops for good. To the API server, that is the same as a process that is killed.
type Kill struct {
	// Write counts the client's requests other than reads, from 1.
	Write int
	// After lets that write reach the API server. The client never gets the answer.
	After bool
}

func (k Kill) String() string {
	if k.After {
		return fmt.Sprintf("killed after write %d", k.Write)
	}
	return fmt.Sprintf("killed before write %d", k.Write)
}

// Completed is how many writes the API server has received when the client stops.
func (k Kill) Completed() int {
	if k.After {
		return k.Write
	}
	return k.Write - 1
}

// Kills returns the moments before and after each of so many writes.
func Kills(writes int) []Kill {
	var kills []Kill
	for write := 1; write <= writes; write++ {
		kills = append(kills, Kill{Write: write}, Kill{Write: write, After: true})
	}
	return kills
}

// Wrap is a transport.WrapperFunc. Each transport that it wraps counts its own writes.
func (k Kill) Wrap(next http.RoundTripper) http.RoundTripper {
	var writes atomic.Int32
	return RoundTripFunc(func(request *http.Request) (*http.Response, error) {
		if int(writes.Load()) >= k.Write {
			return nil, ErrKilled
		}
		if request.Method == http.MethodGet || int(writes.Add(1)) < k.Write {
			return next.RoundTrip(request)
		}
		if k.After {
			if response, err := next.RoundTrip(request); err == nil {
				_ = response.Body.Close()
			}
		}
		return nil, ErrKilled
	})
}

// Connect returns new, empty caches for one namespace and a client with the operator's permissions, as a process has them
// that has just started. They stop when the spec ends.
func (s *Server) Connect(namespace string, wrappers ...transport.WrapperFunc) *kubeclient.Cluster {
	GinkgoHelper()
	config := rest.CopyConfig(s.Config)
	config.Impersonate.UserName = OperatorUser
	config.Wrap(transport.Wrappers(wrappers...))
	ctx, stop := context.WithCancel(context.Background())
	DeferCleanup(stop)
	cluster, err := kubeclient.NewCluster(ctx, config, []string{namespace})
	Expect(err).NotTo(HaveOccurred())
	return cluster
}
