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
	"shipkeeper.dev/shipkeeper/controllers/crashloop/plan"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

// scenario has a pod and its replacement loop under maxAttempts: 1, in a namespace of their own.
type scenario struct {
	*fixture
	owner         *metav1.OwnerReference
	policy        *v1alpha1.CrashLoopPolicy
	first, second *corev1.Pod
}

func newScenario(server *apiserver.Server) *scenario {
	s := &scenario{fixture: &fixture{Server: server, namespace: server.NewNamespace()}}
	s.owner = s.replicaSet()
	s.first = s.crashLoop(s.pod(s.owner, "api-1"), "a")
	return s
}

func (s *scenario) begin() {
	s.policy = s.fixture.policy("remediate", spec{MaxAttempts: 1, Backoff: "0s"})
}

// advance does what the cluster would do next.
func (s *scenario) advance() {
	var phase v1alpha1.AttemptPhase
	if records := s.records(); len(records) == 1 && plan.AttemptOf(records[0].Spec.CrashLoop) != nil {
		phase = plan.AttemptOf(records[0].Spec.CrashLoop).Phase
	}
	switch {
	case phase == v1alpha1.PhaseReplacing && s.second == nil:
		s.second = s.pod(s.owner, "api-2")
	case phase == v1alpha1.PhaseWatching && s.second.Spec.NodeName == "":
		s.crashLoop(s.second, "b")
	}
}

// finish checks that exactly one attempt was made, steered and counted.
func (s *scenario) finish() {
	GinkgoHelper()
	Eventually(func() v1alpha1.TargetStatus {
		s.advance()
		return s.Target(s.policy, "api")
	}).Should(And(HaveField("State", v1alpha1.StateGaveUp), HaveField("Message", HavePrefix("after 1 failed attempt,"))))
	Expect(s.removed(s.first)).To(BeTrue())
	Expect(s.removed(s.second)).To(BeFalse())
	Expect(allowedNodes(s.second)).To(Equal([]string{"b", "c"}))
}

// killPoint is the write from which the operator gets nothing more done for one scenario.
type killPoint struct {
	*scenario
	write int32
	// takesEffect is true if that write still reaches the API server.
	takesEffect bool
	seen        atomic.Int32
}

func (k *killPoint) roundTrip(request *http.Request, next http.RoundTripper) (*http.Response, error) {
	switch n := k.seen.Add(1); {
	case n < k.write:
		return next.RoundTrip(request)
	case n == k.write && k.takesEffect:
		if response, err := next.RoundTrip(request.WithContext(context.WithoutCancel(request.Context()))); err == nil {
			response.Body.Close()
		}
	}
	return nil, errors.New("killed")
}

func faultSpecs(f *fixture) {
	It("neither loses nor repeats an attempt if the operator is killed before or after any write", func() {
		// The writes of an attempt: its start, Removing, the eviction, Replacing, Watching and its end.
		var killPoints []*killPoint
		for write := range int32(6) {
			for _, takesEffect := range []bool{false, true} {
				killPoints = append(killPoints, &killPoint{scenario: newScenario(f.Server), write: write + 1, takesEffect: takesEffect})
			}
		}
		f.start()
		f.interceptWith(func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			for _, k := range killPoints {
				if isAction(request, k.namespace) {
					return k.roundTrip(request, next)
				}
			}
			return next.RoundTrip(request)
		})
		for _, k := range killPoints {
			k.begin()
		}
		for _, k := range killPoints {
			Eventually(func() int32 {
				if k.seen.Load() < k.write {
					k.advance()
				}
				return k.seen.Load()
			}).Should(BeNumerically(">=", k.write))
		}

		f.operator.Stop()
		f.start()
		Eventually(func() (waiting int) {
			for _, k := range killPoints {
				if k.advance(); k.second == nil || k.second.Spec.NodeName == "" {
					waiting++
				}
			}
			return waiting
		}).Should(BeZero())
		for _, k := range killPoints {
			By(fmt.Sprintf("continuing after a kill at write %d (took effect: %t)", k.write, k.takesEffect))
			k.finish()
		}
	})

	DescribeTable("makes one attempt if every other write of each kind is answered",
		func(code int, reason metav1.StatusReason) {
			f.start()
			s := newScenario(f.Server)
			var refused sync.Map
			f.interceptWith(func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
				kind := request.Method + request.URL.Path
				if _, justRefused := refused.LoadAndDelete(kind); justRefused || !isAction(request, s.namespace) {
					return next.RoundTrip(request)
				}
				refused.Store(kind, true)
				body := fmt.Sprintf(`{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": %d, "reason": %q}`, code, reason)
				return &http.Response{
					StatusCode: code, Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(strings.NewReader(body)),
				}, nil
			})
			s.begin()
			s.finish()
		},
		Entry("with a conflict", http.StatusConflict, metav1.StatusReasonConflict),
		Entry("with a 429", http.StatusTooManyRequests, metav1.StatusReasonTooManyRequests),
	)

	It("lets another workload start when a removal keeps failing, and counts no attempt", func() {
		f.clock = &shiftedClock{}
		DeferCleanup(func() { f.clock = nil })
		f.start()
		var fixed atomic.Bool
		f.interceptWith(func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			if !fixed.Load() && strings.HasSuffix(request.URL.Path, "/api-1/eviction") {
				return nil, context.DeadlineExceeded
			}
			return next.RoundTrip(request)
		})
		stuck := f.crashLoop(f.pod(f.replicaSet(), "api-1"), "a")
		p := f.policy("remediate", spec{MaxConcurrent: 1, StableAfter: "1h"})
		f.awaitState(p, v1alpha1.StateFailed)
		other := f.crashLoop(f.pod(&metav1.OwnerReference{APIVersion: "v1", Kind: "ReplicationController", Name: "web", UID: "1", Controller: new(true)}, "web-1"), "a")
		Eventually(f.Target).WithArguments(p, "web").Should(HaveField("Message", ContainSubstring("maxConcurrent")))

		f.clock.shift.Store(int64(errorTimeout))
		Eventually(f.removed).WithArguments(other).Should(BeTrue())
		fixed.Store(true)
		f.Check(p)
		Eventually(f.Target).WithArguments(p, "api").Should(HaveField("Message", ContainSubstring("maxConcurrent")))
		Expect(f.removed(stuck)).To(BeFalse())
		Expect(f.records()).To(HaveEach(HaveField("Spec.CrashLoop.FailedAttempts", BeZero())))
	})

	DescribeTable("spares a pod that takes the looping one's name at the last moment",
		func(ctx context.Context, how v1alpha1.Removal) {
			f.start()
			owner, namespace := f.replicaSet(), f.namespace
			old := f.crashLoop(f.pod(owner, "db-0"), "a")
			asked, swapped, answer := make(chan struct{}, 1), make(chan struct{}), make(chan int, 1)
			f.interceptWith(func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
				if !isAction(request, namespace) || !strings.Contains(request.URL.Path, "/pods/") {
					return next.RoundTrip(request)
				}
				f.intercept.Store(nil)
				asked <- struct{}{}
				<-swapped
				response, err := next.RoundTrip(request.WithContext(ctx))
				if err == nil {
					answer <- response.StatusCode
				}
				return response, err
			})
			f.policy("remediate", spec{Removal: how})
			Eventually(asked).Should(Receive())
			Expect(f.Client.Delete(ctx, old, client.GracePeriodSeconds(0))).To(Succeed())
			successor := f.pod(owner, "db-0")
			close(swapped)
			Eventually(answer).Should(Receive(Equal(http.StatusConflict)))
			Expect(f.removed(successor)).To(BeFalse())
		},
		Entry("from eviction", v1alpha1.RemovalEvict),
		Entry("from deletion", v1alpha1.RemovalDelete),
	)
}
