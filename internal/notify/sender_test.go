package notify

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

func problem(reason, message string) OmegaMatcher {
	return And(HaveField("Reason", reason), HaveField("Message", And(ContainSubstring(message), Not(MatchRegexp("SECRET|chat.example|192.0.2")))))
}

var _ = Describe("A sender", func() {
	var f *fixture
	api := deployment("api")
	BeforeEach(func() { f = newFixture(v1alpha1.FormatSlack) })

	It("sends an entry once, across a restart, and leaves the other receivers' marks", func() {
		f.rollBack(api)
		Expect(f.after(time.Minute)).To(HaveLen(1))
		Expect(f.histories[api][0].Unsent).To(ConsistOf("other"))
		f.restart()
		Expect(f.after(time.Minute)).To(BeEmpty())
		Expect(f.status.Load().Reason).To(BeEmpty())
	})

	It("does not send again while the mark cannot be stored", func() {
		f.editErr = errors.New("the API server is down")
		f.rollBack(api)
		Expect(f.after(time.Minute)).To(HaveLen(1))
		Expect(f.after(time.Minute)).To(BeEmpty())
		f.editErr = nil
		Expect(f.after(time.Minute)).To(BeEmpty())
		Expect(f.histories[api][0].Unsent).To(ConsistOf("other"))
	})

	It("makes one message of a digest that fails in ten workloads, although one of them is slow", func() {
		for i := range 9 {
			f.rollBack(deployment(fmt.Sprint("app-", i)))
		}
		f.rollBack(api, func(e *v1alpha1.HistoryEntry) { e.Result, e.Unsent = v1alpha1.ResultInProgress, nil })
		Expect(f.after(2 * time.Minute)).To(BeEmpty())
		slow := &f.histories[api][0]
		slow.Result, slow.Unsent, slow.Ended = v1alpha1.ResultSucceeded, []string{"chat"}, new(metav1.NewMicroTime(f.clock.Now()))
		Expect(f.after(gatherTime)).To(HaveExactElements(HaveField("Body", MatchRegexp(`(- Deployment shop/\S+\\n){10}`))))
	})

	It("waits only so long for a rollout that does not end", func() {
		f.rollBack(deployment("web"))
		f.rollBack(api, func(e *v1alpha1.HistoryEntry) { e.Result, e.Unsent = v1alpha1.ResultInProgress, nil })
		Expect(f.after(longestWaitForBuild)).To(HaveLen(1))
	})

	It("tells of a rollback that does not end", func() {
		f.rollBack(api, func(e *v1alpha1.HistoryEntry) { e.Result = v1alpha1.ResultInProgress })
		Expect(f.after(time.Minute)).To(BeEmpty())
		Expect(f.after(longestWaitForBuild)).To(HaveExactElements(HaveField("Body", ContainSubstring("RollBackImage InProgress"))))
	})

	DescribeTable("keeps a message that was not taken, says why without the URL or the answer, and sends it later", func(answer http.HandlerFunc, why string) {
		f.notifier.http.Timeout = time.Second
		f.answerWith(answer)
		f.rollBack(api)
		Expect(f.after(time.Minute)).To(HaveLen(1))
		Expect(f.status.Load()).To(problem(v1alpha1.ReasonDeliveryFailed, why))
		f.notifier.http.Timeout = requestTimeout
		f.answerWith(nil)
		f.restart()
		Expect(f.after(time.Hour)).To(HaveLen(1))
		Expect(f.status.Load().Reason).To(BeEmpty())
	},
		Entry("for a 429", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "SECRET", http.StatusTooManyRequests) }, "status 429"),
		Entry("for a redirect", func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/SECRET", http.StatusTemporaryRedirect)
		}, "redirects are not followed"),
		Entry("for a slow receiver", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, "did not answer"),
		Entry("for a dropped connection", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "connection to it failed"),
	)

	It("reads how long a receiver asks to be left alone", func(ctx SpecContext) {
		f.answerWith(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "120")
			w.WriteHeader(http.StatusTooManyRequests)
		})
		f.rollBack(api)
		f.clock.SetTime(f.clock.Now().Add(time.Minute))
		Expect(f.sendAll(ctx)).To(Equal(&answerError{code: http.StatusTooManyRequests, retryAfter: 2 * time.Minute}))
	})

	It("goes on to the next message if the receiver objects to one, and gives one up after a day", func() {
		f.answerWith(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadRequest) })
		f.rollBack(api)
		f.rollBack(deployment("web"), func(e *v1alpha1.HistoryEntry) { e.Builds = nil })
		Expect(f.after(time.Minute)).To(HaveLen(2))
		Expect(f.after(maxAge)).To(BeEmpty())
		Expect(f.histories[api][0].Unsent).To(ConsistOf("other"))
		Expect(f.status.Load().Reason).To(Equal(v1alpha1.ReasonDeliveryFailed))
	})

	DescribeTable("reports a Secret that it cannot use, before there is anything to send", func(secret map[string]string, why string) {
		f.secret = secret
		Expect(f.after(0)).To(BeEmpty())
		Expect(f.status.Load()).To(problem(v1alpha1.ReasonInvalidReceiver, why))
		f.secret = map[string]string{"url": receiverURL}
		Expect(f.after(0)).To(BeEmpty())
		Expect(f.status.Load().Reason).To(BeEmpty())
	},
		Entry("absent", nil, `secrets "chat" not found`),
		Entry("with no url", map[string]string{"address": receiverURL}, "no key url"),
		Entry("with another scheme", map[string]string{"url": "file:///SECRET"}, "not an http or https URL"),
		Entry("with a broken url", map[string]string{"url": "http://chat.example/%SECRET"}, "not an http or https URL"),
		Entry("with a token of two lines", map[string]string{"url": receiverURL, "token": "SECRET\nb"}, "line break"),
		Entry("with a host that is not allowed", map[string]string{"url": "http://SECRET.test"}, "--allowed-notification-hosts"),
		Entry("with an allowed host as its user name", map[string]string{"url": "http://chat.example@SECRET.test"}, "--allowed-notification-hosts"),
	)

	It("lets an admin policy notify any host", func() {
		f.policy.Admin, f.secret["url"] = true, "http://other.test"
		f.rollBack(api)
		Expect(f.after(time.Minute)).To(HaveLen(1))
		Expect(f.dialled).To(ConsistOf("192.0.2.1:80"))
	})

	DescribeTable("dials no local address, even for an admin policy", func(address string) {
		f.policy.Admin, f.address = true, address
		f.rollBack(api)
		Expect(f.after(time.Minute)).To(BeEmpty())
		Expect(f.dialled).To(BeEmpty())
		Expect(f.status.Load()).To(problem(v1alpha1.ReasonDeliveryFailed, "loopback, link-local or metadata"))
	}, Entry(nil, "127.0.0.1"), Entry(nil, "169.254.7.7"), Entry(nil, "::1"))
})
