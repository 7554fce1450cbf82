package main

import (
	"net/http"
	"net/http/httptest"
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta/testrestmapper"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var _ = It("A write through the session's connection fails before it is sent", func(ctx SpecContext) {
	methods := make(chan string, 100)
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		methods <- r.Method
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write([]byte(`{"apiVersion": "v1", "kind": "Pod", "metadata": {"namespace": "shop", "name": "api"}}`))
	}))
	DeferCleanup(api.Close)
	s := newSession(genericiooptions.NewTestIOStreamsDiscard())
	*s.kubectl.APIServer, *s.kubectl.KubeConfig = api.URL, os.DevNull
	Expect(s.connect(ctx)).To(Succeed())

	// The session's reader has no write methods, so this builds a full client, as the operator's code does.
	full, err := client.New(s.config, client.Options{Mapper: testrestmapper.TestOnlyStaticRESTMapper(s.reader.Scheme)})
	Expect(err).NotTo(HaveOccurred())
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "api"}}
	Expect(full.Get(ctx, client.ObjectKeyFromObject(pod), pod)).To(Succeed())
	Expect([]error{
		full.Create(ctx, pod),
		full.Create(ctx, pod, client.DryRunAll),
		full.Update(ctx, pod),
		full.Status().Update(ctx, pod),
		full.Patch(ctx, pod, client.Merge),
		full.Delete(ctx, pod),
		full.DeleteAllOf(ctx, pod, client.InNamespace("shop")),
		full.SubResource("eviction").Create(ctx, pod, &policyv1.Eviction{}),
	}).To(HaveEach(MatchError(ContainSubstring("allows only GET requests"))))

	api.Close()
	close(methods)
	var received []string
	for method := range methods {
		received = append(received, method)
	}
	Expect(received).To(HaveEach(http.MethodGet))
})
