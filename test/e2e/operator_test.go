package e2e_test

import (
	"context"
	"crypto/tls"
	"io"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

var _ = Describe("The installed operator", Label("operator"), func() {
	DescribeTable("has no right to", func(request ...string) {
		args := append([]string{"auth", "can-i", "--as=system:serviceaccount:" + OperatorNamespace + ":" + Operator.Name}, request...)
		answer, _ := TryKubectl(args...)
		Expect(answer).To(HaveSuffix("no"))
	},
		Entry("list Secrets", "list", "secrets", "--namespace=default"),
		Entry("watch Secrets", "watch", "secrets", "--namespace="+OperatorNamespace),
		Entry("change a Secret", "update", "secrets", "--namespace=default"),
		Entry("create pods", "create", "pods", "--namespace=default"),
		Entry("delete nodes", "delete", "nodes", "--all-namespaces"),
		Entry("change other webhook configurations", "patch", "mutatingwebhookconfigurations/other", "--all-namespaces"),
	)

	It("shows its metrics only to those who are bound to the reader role", func(ctx context.Context) {
		namespace := NewNamespace()
		token := Kubectl("create", "token", "default", "--namespace", namespace)
		scrape := func(token string) (string, error) {
			url := "https://" + Operator.Pods()[0].Status.PodIP + ":8443/metrics"
			request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
			if err != nil {
				return "", err
			}
			if token != "" {
				request.Header.Set("Authorization", "Bearer "+token)
			}
			selfSigned := &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true}
			response, err := selfSigned.RoundTrip(request)
			if err != nil {
				return "", err
			}
			defer response.Body.Close()
			body, err := io.ReadAll(response.Body)
			return response.Status + "\n" + string(body), err
		}
		Eventually(scrape).WithArguments("").Should(HavePrefix("401"))
		Eventually(scrape).WithArguments("made-up").Should(HavePrefix("401"))
		Eventually(scrape).WithArguments(token).Should(HavePrefix("403"))

		Kubectl("create", "clusterrolebinding", namespace, "--clusterrole=shipkeeper-metrics-reader", "--serviceaccount="+namespace+":default")
		DeferCleanup(func() { Kubectl("delete", "clusterrolebinding", namespace) })
		Eventually(scrape).WithArguments(token).Should(And(HavePrefix("200"), ContainSubstring("shipkeeper_events_dropped_total")))
	})
})
