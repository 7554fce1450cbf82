package crashloop

import (
	"io"
	"net/http"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

// stalledBody is a watch that delivers nothing more once it is stalled.
type stalledBody struct {
	io.ReadCloser
	stalled *atomic.Bool
}

func (b stalledBody) Read(p []byte) (int, error) {
	for {
		if n, err := b.ReadCloser.Read(p); err != nil || !b.stalled.Load() {
			return n, err
		}
	}
}

func stallRecordWatch(stalled *atomic.Bool) func(*apiserver.Settings) {
	return func(settings *apiserver.Settings) {
		settings.Config.Wrap(func(next http.RoundTripper) http.RoundTripper {
			return apiserver.RoundTripFunc(func(request *http.Request) (*http.Response, error) {
				response, err := next.RoundTrip(request)
				if err == nil && strings.HasSuffix(request.URL.Path, "/workloadrecords") && request.URL.Query().Has("watch") {
					response.Body = stalledBody{ReadCloser: response.Body, stalled: stalled}
				}
				return response, err
			})
		})
	}
}

func admissionSpecs(f *fixture) {
	It("steers by a record that has not reached its cache", func() {
		var stalled atomic.Bool
		f.start(stallRecordWatch(&stalled))
		owner := f.replicaSet()
		f.awaitState(f.policy("remediate", spec{}), v1alpha1.StateHealthy)
		stalled.Store(true)
		pod, now := f.pod(owner, "api-1"), metav1.Now()
		f.putRecord(owner, v1alpha1.WorkloadRecordSpec{Format: v1alpha1.RecordFormat, CrashLoop: &v1alpha1.CrashLoopRecord{Attempt: &v1alpha1.Attempt{
			Policy: f.namespace + "/remediate", Phase: v1alpha1.PhaseReplacing, PodUID: pod.UID, Avoid: []string{"a"},
			Vacancy: &v1alpha1.Vacancy{Since: now, Newest: now},
		}}})
		f.crashLoop(pod, "a")
		// The operator tries to create a record, which shows that it has seen the pod but not the stored record.
		Eventually(f.operator.Writes).Should(ContainElement(And(HavePrefix("POST"), HaveSuffix(f.namespace+"/workloadrecords"))))
		Expect(allowedNodes(f.pod(owner, "api-2"))).To(Equal([]string{"b", "c"}))
	})

	It("reports a replacement that missed admission", func() {
		f.start()
		owner, p := f.replicaSet(), f.policy("remediate", spec{})
		Eventually(f.removed).WithArguments(f.crashLoop(f.pod(owner, "api-1"), "a")).Should(BeTrue())
		f.operator.Stop()
		Expect(f.pod(owner, "api-2")).To(HaveField("Spec.Affinity", BeNil()))
		f.start()
		Eventually(f.Condition).WithArguments(p, v1alpha1.ConditionAdmissionReady).Should(HaveField("Reason", v1alpha1.ReasonAdmissionUnavailable))
	})
}
