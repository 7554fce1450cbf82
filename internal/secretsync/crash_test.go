package secretsync_test

import (
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

// The writes of a recreate that ends in a restore, in order.
var restoreWrites = []string{"POST", "DELETE", "PATCH", "POST", "DELETE", "POST", "DELETE"}

// killAt makes every request of the operator fail from that moment on.
func killAt(kill apiserver.Kill) {
	var killed http.RoundTripper
	operator.intercept = func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
		if killed == nil {
			killed = kill.Wrap(next)
		}
		return killed.RoundTrip(request)
	}
}

var _ = Describe("With the provider down", func() {
	BeforeEach(func() { newStaticSecret() })

	It("a recreate makes exactly the writes at which the specs below kill it", func() {
		r := recreating("db").reach(v1alpha1.SecretRecreating)
		passTimeout()
		r.finish()
		Expect(operator.written()).To(HaveLen(len(restoreWrites)))
		for i, method := range restoreWrites {
			Expect(operator.written()[i]).To(HavePrefix(method))
		}
	})

	for _, kill := range apiserver.Kills(len(restoreWrites)) {
		Context("and the operator "+kill.String(), func() {
			var r *renewal

			BeforeEach(func() {
				killAt(kill)
				r = recreating("db").step()
				// A dead process saves no state.
				for range 2 {
					saved := r.State
					if r.step(); len(operator.written()) >= kill.Write {
						r.State = saved
						break
					}
					passTimeout()
				}
				Expect(len(operator.written())).To(BeNumerically(">=", kill.Write))
				operator = newProcess(apiserver.OperatorUser)
			})

			It("the Secret is back with no record or policy to ask for it", func() {
				clock.Step(time.Hour)
				operator.runBackupLoop()
				Eventually(backup).Should(BeNil())
				Expect(password("db")).To(Equal("stale"))
			})

			It("the Secret is back when the renewal goes on", func() {
				r.step()
				clock.Step(time.Hour)
				r.finish()
				Expect(password("db")).To(Equal("stale"))
				Expect(backup()).To(BeNil())
			})
		})
	}

	It("a delete that lands after its sender died still finds a backup", func() {
		killAt(apiserver.Kill{Write: 5})
		recreating("db").step().step()
		passTimeout()
		newProcess(apiserver.OperatorUser).runBackupLoop()
		Consistently(backup).ShouldNot(BeNil())

		Expect(server.Client.Delete(ctx, secret("db"))).To(Succeed())
		Eventually(password).WithArguments("db").Should(Equal("stale"))
	})
})
