package crashloop

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

// play has a pod and its replacement loop under maxAttempts: 1, in a namespace of their own.
type play struct {
	*stage
	owner         *metav1.OwnerReference
	policy        *v1alpha1.CrashLoopPolicy
	first, second *corev1.Pod
}

func newPlay(server *apiserver.Server) *play {
	p := &play{stage: &stage{Server: server, namespace: server.NewNamespace()}}
	p.owner = p.replicaSet()
	p.first = p.loop(p.pod(p.owner, "api-1"), "a")
	return p
}

func (p *play) begin() { p.policy = p.stage.policy("cure", spec{MaxAttempts: 1, Backoff: "0s"}) }

// advance does what the cluster would do next.
func (p *play) advance() {
	var phase v1alpha1.AttemptPhase
	if records := p.records(); len(records) == 1 && attemptOf(&records[0].Spec) != nil {
		phase = attemptOf(&records[0].Spec).Phase
	}
	switch {
	case phase == v1alpha1.PhaseReplacing && p.second == nil:
		p.second = p.pod(p.owner, "api-2")
	case phase == v1alpha1.PhaseWatching && p.second.Spec.NodeName == "":
		p.loop(p.second, "b")
	}
}

// finish checks that exactly one attempt was made, steered and counted.
func (p *play) finish() {
	GinkgoHelper()
	Eventually(func() v1alpha1.TargetStatus {
		p.advance()
		return p.Target(p.policy, "api")
	}).Should(And(HaveField("State", v1alpha1.StateGaveUp), HaveField("Message", HavePrefix("after 1 failed attempt,"))))
	Expect(p.removed(p.first)).To(BeTrue())
	Expect(p.removed(p.second)).To(BeFalse())
	Expect(fitting(p.second)).To(Equal([]string{"b", "c"}))
}

// death is the point from which an operator gets nothing more done for one play.
type death struct {
	*play
	write int32
	// lands is true if that write still takes effect.
	lands bool
	seen  atomic.Int32
}

func (d *death) roundTrip(request *http.Request, next http.RoundTripper) (*http.Response, error) {
	switch n := d.seen.Add(1); {
	case n < d.write:
		return next.RoundTrip(request)
	case n == d.write && d.lands:
		if response, err := next.RoundTrip(request.WithContext(context.WithoutCancel(request.Context()))); err == nil {
			response.Body.Close()
		}
	}
	return nil, errors.New("killed")
}

func faultSpecs(s *stage) {
	It("neither loses nor repeats an attempt if the operator dies before or after any write", func() {
		// The writes of an attempt: its start, Removing, the eviction, Replacing, Watching and its end.
		var deaths []*death
		for write := range int32(6) {
			deaths = append(deaths, &death{play: newPlay(s.Server), write: write + 1}, &death{play: newPlay(s.Server), write: write + 1, lands: true})
		}
		s.start()
		s.interceptWith(func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			for _, d := range deaths {
				if isAction(request, d.namespace) {
					return d.roundTrip(request, next)
				}
			}
			return next.RoundTrip(request)
		})
		for _, d := range deaths {
			d.begin()
		}
		for _, d := range deaths {
			Eventually(func() int32 {
				if d.seen.Load() < d.write {
					d.advance()
				}
				return d.seen.Load()
			}).Should(BeNumerically(">=", d.write))
		}

		s.operator.Stop()
		s.start()
		Eventually(func() (waiting int) {
			for _, d := range deaths {
				if d.advance(); d.second == nil || d.second.Spec.NodeName == "" {
					waiting++
				}
			}
			return waiting
		}).Should(BeZero())
		for _, d := range deaths {
			By(fmt.Sprintf("going on after a death at write %d (landed: %t)", d.write, d.lands))
			d.finish()
		}
	})

	DescribeTable("makes one attempt if every other write of each kind is answered",
		func(code int, reason metav1.StatusReason) {
			s.start()
			p := newPlay(s.Server)
			var refused sync.Map
			s.interceptWith(func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
				kind := request.Method + request.URL.Path
				if _, justRefused := refused.LoadAndDelete(kind); justRefused || !isAction(request, p.namespace) {
					return next.RoundTrip(request)
				}
				refused.Store(kind, true)
				body := fmt.Sprintf(`{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": %d, "reason": %q}`, code, reason)
				return &http.Response{
					StatusCode: code, Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(strings.NewReader(body)),
				}, nil
			})
			p.begin()
			p.finish()
		},
		Entry("with a conflict", http.StatusConflict, metav1.StatusReasonConflict),
		Entry("with a 429", http.StatusTooManyRequests, metav1.StatusReasonTooManyRequests),
	)

	It("gives its place to another workload when a removal keeps failing, and counts no attempt", func() {
		s.clock = &shiftedClock{}
		DeferCleanup(func() { s.clock = nil })
		s.start()
		var mended atomic.Bool
		s.interceptWith(func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			if !mended.Load() && strings.HasSuffix(request.URL.Path, "/api-1/eviction") {
				return nil, context.DeadlineExceeded
			}
			return next.RoundTrip(request)
		})
		stuck := s.loop(s.pod(s.replicaSet(), "api-1"), "a")
		p := s.policy("cure", spec{MaxConcurrent: 1, StableAfter: "1h"})
		s.awaitState(p, v1alpha1.StateFailed)
		other := s.loop(s.pod(&metav1.OwnerReference{APIVersion: "v1", Kind: "ReplicationController", Name: "web", UID: "1", Controller: new(true)}, "web-1"), "a")
		Eventually(s.Target).WithArguments(p, "web").Should(HaveField("Message", ContainSubstring("maxConcurrent")))

		s.clock.shift.Store(int64(errorPatience))
		Eventually(s.removed).WithArguments(other).Should(BeTrue())
		mended.Store(true)
		s.Check(p)
		Eventually(s.Target).WithArguments(p, "api").Should(HaveField("Message", ContainSubstring("maxConcurrent")))
		Expect(s.removed(stuck)).To(BeFalse())
		Expect(s.records()).To(HaveEach(HaveField("Spec.CrashLoop.FailedAttempts", BeZero())))
	})

	DescribeTable("spares a pod that takes the looping one's name at the last moment",
		func(ctx context.Context, how v1alpha1.Removal) {
			s.start()
			owner, namespace := s.replicaSet(), s.namespace
			old := s.loop(s.pod(owner, "db-0"), "a")
			asked, swapped, answer := make(chan struct{}, 1), make(chan struct{}), make(chan int, 1)
			s.interceptWith(func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
				if !isAction(request, namespace) || !strings.Contains(request.URL.Path, "/pods/") {
					return next.RoundTrip(request)
				}
				s.intercept.Store(nil)
				asked <- struct{}{}
				<-swapped
				response, err := next.RoundTrip(request.WithContext(ctx))
				if err == nil {
					answer <- response.StatusCode
				}
				return response, err
			})
			s.policy("cure", spec{Removal: how})
			Eventually(asked).Should(Receive())
			Expect(s.Client.Delete(ctx, old, client.GracePeriodSeconds(0))).To(Succeed())
			successor := s.pod(owner, "db-0")
			close(swapped)
			Eventually(answer).Should(Receive(Equal(http.StatusConflict)))
			Expect(s.removed(successor)).To(BeFalse())
		},
		Entry("from eviction", v1alpha1.RemovalEvict),
		Entry("from deletion", v1alpha1.RemovalDelete),
	)
}
