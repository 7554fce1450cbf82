package record_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"sync"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/transport"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/workload"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

var limited = types.NamespacedName{Namespace: "shop", Name: "restart"}

func customWorkload(namespace, name string) *workload.Workload {
	return workload.New(&metav1.PartialObjectMetadata{
		TypeMeta: metav1.TypeMeta{APIVersion: "example.com/v1", Kind: "App"}, ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, UID: "1"},
	})
}

func attemptPolicy(s *spec) string {
	if s.CrashLoop == nil || s.CrashLoop.Attempt == nil {
		return ""
	}
	return s.CrashLoop.Attempt.Policy
}

// process is the part of one operator process that handles records.
type process struct {
	*record.Store
	namespace string
	limiter   *record.ConcurrencyLimiter
	enqueued  chan kube.Ref
}

func startProcess(namespace string, wrappers ...transport.WrapperFunc) *process {
	p := &process{Store: record.NewStore(server.Connect(namespace, wrappers...)), namespace: namespace, enqueued: make(chan kube.Ref, 100)}
	p.limiter = record.NewConcurrencyLimiter(p.Store, "test", attemptPolicy, func(ref kube.Ref) { p.enqueued <- ref })
	return p
}

func (p *process) read(ctx context.Context, name string) *record.Record {
	GinkgoHelper()
	r, err := p.Get(ctx, customWorkload(p.namespace, name))
	Expect(err).NotTo(HaveOccurred())
	return r
}

func (p *process) save(ctx context.Context, r *record.Record, section *v1alpha1.CrashLoopRecord) error {
	r.Spec.CrashLoop = section
	return p.Save(ctx, r)
}

func (p *process) begin(ctx context.Context, name string, limit int32) (bool, error) {
	r := p.read(ctx, name)
	r.Spec.CrashLoop = &v1alpha1.CrashLoopRecord{Attempt: &v1alpha1.Attempt{Policy: limited.String(), Phase: v1alpha1.PhaseDue}}
	return p.limiter.SaveWithinLimit(ctx, limited, limit, r)
}

func failed(attempts int32) *v1alpha1.CrashLoopRecord {
	return &v1alpha1.CrashLoopRecord{FailedAttempts: attempts, FailedNodes: []string{fmt.Sprint("node-", attempts)}}
}

var _ = Describe("A record", func() {
	var namespace string
	BeforeEach(func() { namespace = server.NewNamespace() })

	// Saving these in turn creates, patches and deletes the record. The first is what there is before.
	versions := []*v1alpha1.CrashLoopRecord{nil, failed(1), failed(2), nil}

	for _, kill := range apiserver.Kills(len(versions) - 1) {
		It("is whole, and can be saved again, if the process is "+kill.String(), func(ctx context.Context) {
			killed := startProcess(namespace, kill.Wrap)
			r := killed.read(ctx, "api")
			for _, version := range versions[1:kill.Write] {
				Expect(killed.save(ctx, r, version)).To(Succeed())
			}
			Expect(killed.save(ctx, r, versions[kill.Write])).To(MatchError(apiserver.ErrKilled))

			next := startProcess(namespace)
			r = next.read(ctx, "api")
			Expect(r.Spec).To(Equal(spec{Format: v1alpha1.RecordFormat, CrashLoop: versions[kill.Completed()]}))
			Expect(next.save(ctx, r, failed(9))).To(Succeed())
			Expect(startProcess(namespace).read(ctx, "api").Spec.CrashLoop).To(Equal(failed(9)))
		})
	}

	DescribeTable("is not saved over another process's write", func(ctx context.Context, before, theirs, ours *v1alpha1.CrashLoopRecord) {
		other := startProcess(namespace)
		Expect(other.save(ctx, other.read(ctx, "api"), before)).To(Succeed())
		p := startProcess(namespace)
		outdated := p.read(ctx, "api")
		Expect(other.save(ctx, other.read(ctx, "api"), theirs)).To(Succeed())

		Expect(p.save(ctx, outdated, ours)).To(MatchError(apierrors.IsConflict, "a conflict"))
		Expect(startProcess(namespace).read(ctx, "api").Spec.CrashLoop).To(Equal(theirs))
	},
		Entry("when both create it", nil, failed(1), failed(2)),
		Entry("when both change it", failed(1), failed(2), failed(3)),
		Entry("when the other has deleted it", failed(1), nil, failed(2)),
		Entry("when this one would delete it", failed(1), failed(2), nil),
	)

	It("is not written if nothing has changed", func(ctx context.Context) {
		p := startProcess(namespace, apiserver.Kill{Write: 2}.Wrap)
		Expect(p.save(ctx, p.read(ctx, "api"), nil)).To(Succeed())
		Expect(p.save(ctx, p.read(ctx, "api"), failed(1))).To(Succeed())
		Expect(p.save(ctx, p.read(ctx, "api"), failed(1))).To(Succeed())
	})
})

var _ = Describe("The concurrency limiter", func() {
	var namespace string
	BeforeEach(func() { namespace = server.NewNamespace() })

	It("admits no more than the limit of workloads that ask at once", func(ctx context.Context) {
		p := startProcess(namespace)
		var admitted atomic.Int32
		var group sync.WaitGroup
		for i := range 20 {
			group.Go(func() {
				defer GinkgoRecover()
				saved, err := p.begin(ctx, fmt.Sprint("app-", i), 3)
				Expect(err).NotTo(HaveOccurred())
				if saved {
					admitted.Add(1)
				}
			})
		}
		group.Wait()
		Expect(admitted.Load()).To(BeEquivalentTo(3))
		Expect(startProcess(namespace).limiter.InProgress(ctx, limited)).To(HaveLen(3))
	})

	It("queues a waiting workload when another one finishes", func(ctx context.Context) {
		p := startProcess(namespace)
		Expect(p.begin(ctx, "api", 1)).To(BeTrue())
		Expect(p.begin(ctx, "web", 1)).To(BeFalse())
		Expect(p.save(ctx, p.read(ctx, "api"), failed(1))).To(Succeed())
		Eventually(p.enqueued).Should(Receive(HaveField("Name", "web")))
		Expect(p.begin(ctx, "web", 1)).To(BeTrue())
	})

	for _, kill := range apiserver.Kills(1) {
		It("counts a workload only if its record was stored, after a process is "+kill.String(), func(ctx context.Context) {
			Expect(startProcess(namespace, kill.Wrap).begin(ctx, "api", 1)).Error().To(MatchError(apiserver.ErrKilled))
			Expect(startProcess(namespace).begin(ctx, "web", 1)).To(Equal(!kill.After))
		})
	}

	It("counts a workload whose save was stored but not answered, before the watch reports it", func(ctx context.Context) {
		var written atomic.Bool
		p := startProcess(namespace, func(next http.RoundTripper) http.RoundTripper {
			return apiserver.RoundTripFunc(func(request *http.Request) (*http.Response, error) {
				if request.Method != http.MethodGet && !written.Swap(true) {
					return apiserver.Kill{Write: 1, After: true}.Wrap(next).RoundTrip(request)
				}
				response, err := next.RoundTrip(request)
				if err == nil && request.URL.Query().Has("watch") {
					response.Body = &stalledWatch{ReadCloser: response.Body, ctx: request.Context(), stalled: &written}
				}
				return response, err
			})
		})
		Expect(p.begin(ctx, "api", 1)).Error().To(HaveOccurred())
		Expect(p.begin(ctx, "web", 1)).To(BeFalse())
	})
})

// stalledWatch delivers no more events once stalled is set.
type stalledWatch struct {
	io.ReadCloser
	ctx     context.Context
	stalled *atomic.Bool
}

func (w *stalledWatch) Read(buffer []byte) (int, error) {
	n, err := w.ReadCloser.Read(buffer)
	if w.stalled.Load() {
		<-w.ctx.Done()
	}
	return n, err
}
