package taint_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

// intercept passes the operator's requests of one method, to paths that contain a text, through handle.
func intercept(method, path string, handle func(*http.Request, http.RoundTripper) (*http.Response, error)) func(*apiserver.Settings) {
	return func(s *apiserver.Settings) {
		s.Config.Wrap(func(next http.RoundTripper) http.RoundTripper {
			return apiserver.RoundTripFunc(func(request *http.Request) (*http.Response, error) {
				if request.Method == method && strings.Contains(request.URL.Path, path) {
					return handle(request, next)
				}
				return next.RoundTrip(request)
			})
		})
	}
}

func refuse(request *http.Request, code int) (*http.Response, error) {
	return &http.Response{StatusCode: code, Header: http.Header{}, Body: io.NopCloser(strings.NewReader("")), Request: request}, nil
}

func setRecord(node *corev1.Node, text string) {
	GinkgoHelper()
	server.Change(node, func() { metav1.SetMetaDataAnnotation(&node.ObjectMeta, v1alpha1.TaintsAnnotation, text) })
}

var _ = Describe("Faults", func() {
	It("loses nothing and repeats nothing when the operator dies before and after each write", func() {
		a, b := join("a", "gpu", manual), join("b", "gpu")
		p := newPolicy("gpu", inPool, dedicates)
		server.Create(p)

		var landed []string
		// die runs an operator up to its first patch. It never hears the answer, and nothing that it sends later arrives.
		die := func(after bool) {
			var once sync.Once
			dead := make(chan struct{})
			operator := start(intercept(http.MethodPatch, "/", func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
				once.Do(func() {
					defer close(dead)
					if !after {
						return
					}
					if response, err := next.RoundTrip(request); err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK {
						landed = append(landed, request.URL.Path)
					}
				})
				<-request.Context().Done()
				return nil, errors.New("the process is dead")
			}))
			Eventually(dead).Should(BeClosed())
			operator.Stop()
			for _, node := range []*corev1.Node{fresh(a), fresh(b)} {
				_, recorded := node.Annotations[v1alpha1.TaintsAnnotation]
				Expect(slices.Contains(taintsIn(node), dedicated)).To(Equal(recorded), "a taint and its record go together")
			}
		}
		limpUntil := func(done func() bool) {
			landed = nil
			for !done() {
				Expect(len(landed)).To(BeNumerically("<", 10), "it keeps writing: %v", landed)
				die(false)
				die(true)
			}
			Expect(slices.DeleteFunc(landed, func(path string) bool { return strings.HasSuffix(path, "/status") })).
				To(ConsistOf("/api/v1/nodes/a", "/api/v1/nodes/b"))
		}

		limpUntil(func() bool { return server.Condition(p, v1alpha1.ConditionReady).Message == "2 matched: 2 Tainted" })
		remove(p)
		limpUntil(func() bool { return recordOf(a)+recordOf(b) == "" })
		Expect(taintsOf(a)).To(ConsistOf(manual))
		Expect(taintsOf(b)).To(BeEmpty())
	})

	It("gets through conflicts and 429s on nodes and on status", func(ctx context.Context) {
		node := join("node", "gpu")
		var nodePatches, statusPatches atomic.Int32
		start(intercept(http.MethodPatch, "/nodes/", func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			switch nodePatches.Add(1) {
			case 1:
				// Another client gets in between the decision and its write.
				rival := `[{"op": "add", "path": "/spec/taints/-", "value": {"key": "manual", "value": "yes", "effect": "NoSchedule"}}]`
				if err := server.Client.Patch(ctx, newNode("node", ""), client.RawPatch(types.JSONPatchType, []byte(rival))); err != nil {
					return nil, err
				}
			case 2:
				return refuse(request, http.StatusTooManyRequests)
			}
			return next.RoundTrip(request)
		}), intercept(http.MethodPatch, "/status", func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			switch statusPatches.Add(1) {
			case 1:
				return refuse(request, http.StatusConflict)
			case 2:
				return refuse(request, http.StatusTooManyRequests)
			}
			return next.RoundTrip(request)
		}))
		p := apply("gpu", inPool, dedicates)
		awaitState(p, node, v1alpha1.StateTainted, dedicated)
		Expect(taintsOf(node)).To(ConsistOf(manual, dedicated))
		Eventually(server.Events).WithArguments(node).Should(ConsistOf(HavePrefix("TaintAdded")))
	})

	It("reports a refused patch, and carries on when the permission is back", func() {
		node := join("node", "gpu")
		var granted atomic.Bool
		start(intercept(http.MethodPatch, "/nodes/", func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			if granted.Load() {
				return next.RoundTrip(request)
			}
			return refuse(request, http.StatusForbidden)
		}))
		p := apply("gpu", inPool, dedicates)
		awaitCondition(p, v1alpha1.ConditionReady, HaveField("Reason", v1alpha1.ReasonMissingPermission))
		granted.Store(true)
		awaitTaints(node, dedicated)
	})

	It("stalls only the policy that needs pods when it may not read them", func() {
		node, agent := join("node", "gpu"), newAgent(server.NewNamespace())
		server.Create(agent)
		start(intercept(http.MethodGet, "/pods", func(request *http.Request, _ http.RoundTripper) (*http.Response, error) {
			return refuse(request, http.StatusForbidden)
		}))
		p := apply("agent", inPool, gates, "when: [{daemonSetNotReady: {name: agent, namespace: "+agent.Namespace+"}}]")
		awaitCondition(p, v1alpha1.ConditionStalled, beTrueFor(v1alpha1.ReasonMissingPermission, "pods"))
		apply("gpu", inPool, dedicates)
		awaitTaints(node, dedicated)
	})

	It("lifts nothing until a live read confirms that the policy is gone", func() {
		node := join("node", "gpu")
		var reads atomic.Int32
		var answering atomic.Bool
		start(intercept(http.MethodGet, "/taintpolicies/gpu", func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			if reads.Add(1); answering.Load() {
				return next.RoundTrip(request)
			}
			return refuse(request, http.StatusInternalServerError)
		}))
		remove(apply("gpu", inPool, dedicates))
		Eventually(reads.Load).Should(BeNumerically(">=", 2))
		Expect(taintsOf(node)).To(ConsistOf(dedicated))

		By("not holding up another policy meanwhile")
		server.Create(newPolicy("other", inPool, gates))
		awaitTaints(node, dedicated, gate)
		answering.Store(true)
		awaitTaints(node, gate)
	})

	It("reports a damaged or newer record, and leaves that node's taints as they are", func() {
		damaged, newer, sound := join("damaged", "gpu"), join("newer", "gpu"), join("sound", "gpu")
		start()
		p := apply("gpu", inPool, dedicates)
		intact := recordOf(damaged)
		setRecord(damaged, intact[:len(intact)/2])
		setRecord(newer, `{"version": 2, "owners": []}`)
		awaitState(p, damaged, v1alpha1.StateFailed, "is damaged")
		awaitState(p, newer, v1alpha1.StateFailed, "newer Shipkeeper")
		awaitCondition(p, v1alpha1.ConditionDegraded, HaveField("Status", metav1.ConditionTrue))

		remove(p)
		awaitTaints(sound)
		apply("second", inPool, gates)
		for _, node := range []*corev1.Node{damaged, newer} {
			Expect(taintsOf(node)).To(ConsistOf(dedicated))
			Eventually(server.Events).WithArguments(node).Should(ConsistOf(HavePrefix("TaintAdded"), HavePrefix("RecordUnreadable")))
		}
		setRecord(damaged, intact)
		awaitTaints(damaged, gate)
	})
})
