package secretsync_test

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

// The writes of a recreate that ends in a restore, in order.
var restoreWrites = []string{"POST", "DELETE", "PATCH", "POST", "DELETE", "POST", "DELETE"}

// killAtWrite makes every request fail from the process's nth write on. That write still reaches the API server if lands is set.
func killAtWrite(n int, lands bool) {
	dead := false
	dying := operator
	dying.intercept = func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
		if !dead && len(dying.written()) < n {
			return next.RoundTrip(request)
		}
		if !dead && lands {
			response, err := next.RoundTrip(request)
			Expect(err).NotTo(HaveOccurred())
			Expect(response.Body.Close()).To(Succeed())
		}
		dead = true
		return nil, errors.New("killed")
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

	for i := range restoreWrites {
		for _, lands := range []bool{false, true} {
			Context(fmt.Sprintf("and the operator killed at write %d (landing: %t)", i+1, lands), func() {
				var r *renewal

				BeforeEach(func() {
					killAtWrite(i+1, lands)
					r = recreating("db").step()
					// A dead process saves no state.
					for range 2 {
						saved := r.State
						if r.step(); len(operator.written()) > i {
							r.State = saved
							break
						}
						passTimeout()
					}
					Expect(len(operator.written())).To(BeNumerically(">", i))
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
	}

	It("a delete that lands after its sender died still finds a backup", func() {
		killAtWrite(5, false)
		recreating("db").step().step()
		passTimeout()
		newProcess(apiserver.OperatorUser).runBackupLoop()
		Consistently(backup).ShouldNot(BeNil())

		Expect(server.Client.Delete(ctx, secret("db"))).To(Succeed())
		Eventually(password).WithArguments("db").Should(Equal("stale"))
	})
})
