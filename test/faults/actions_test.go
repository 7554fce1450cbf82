package faults_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"time"

	"github.com/google/go-containerregistry/pkg/registry"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/test/cluster/image"
)

// expectedAction is something that a policy does, as seen from the API server.
type expectedAction struct {
	// path is the end of the URL path that the action writes to, and writes is how often it does so.
	path   string
	writes int
	// state is the target's state after the action.
	state   v1alpha1.State
	arrange func(namespace string) v1alpha1.Policy
	// react, if set, simulates how the cluster's controllers respond to the writes so far.
	react func(namespace string)
}

var _ = Describe("The real binary", Ordered, ContinueOnFailure, func() {
	var (
		oldImage string
		images   *httptest.Server
	)
	running := func() corev1.ContainerStatus {
		return corev1.ContainerStatus{Ready: true, ImageID: oldImage, State: corev1.ContainerState{
			Running: &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(time.Now().Add(-time.Hour))},
		}}
	}
	named := func(namespace string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: namespace, Name: "p"} }

	BeforeAll(func() {
		// The build may take longer than an Eventually waits.
		output, err := buildBinary()
		Expect(err).NotTo(HaveOccurred(), "%s", output)

		// The registry is also the operator's HTTP proxy. It accepts CONNECT requests, so that the operator finds out that it has no
		// TLS.
		store := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
		images = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method != http.MethodConnect {
				store.ServeHTTP(w, r)
			}
		}))
		DeferCleanup(images.Close)
		push := func(build string) string {
			digest, err := image.Push(strings.TrimPrefix(images.URL, "http://")+"/app:dev", image.Spec{Files: map[string]string{"/build": build}})
			Expect(err).NotTo(HaveOccurred())
			return registryHost + "/app@" + digest
		}
		oldImage = push("old")
		push("new")
	})

	runAction := func(a expectedAction, proxy *faultProxy) {
		proxy.namespace, proxy.registryProxy = server.NewNamespace(), images.URL
		p := a.arrange(proxy.namespace)
		defer proxy.listen()()
		writes := func() int {
			if proxy.restartIfKilled(); a.react != nil {
				a.react(proxy.namespace)
			}
			return proxy.writesTo(strings.ReplaceAll(a.path, "NAMESPACE", proxy.namespace))
		}
		run := fmt.Sprintf("in namespace %s, killing at write %d, with the write made: %t", proxy.namespace, proxy.killAt, proxy.afterWrite)
		Eventually(writes).Should(BeNumerically(">=", a.writes), run)

		check := client.RawPatch(client.Merge.Type(), []byte(`{"metadata": {"annotations": {"shipkeeper.dev/check": "now"}}}`))
		Expect(server.Client.Patch(context.Background(), p, check)).To(Succeed())
		Eventually(func() v1alpha1.PolicyStatus {
			writes()
			return server.Status(p)
		}).Should(And(HaveField("LastHandledCheck", "now"), HaveField("Counts", Equal(map[v1alpha1.State]int32{a.state: 1}))), run)
		Expect(writes()).To(Equal(a.writes), run)
	}
	// killAtEveryOtherWrite repeats the action until it finishes before the write at which the operator would be killed.
	killAtEveryOtherWrite := func(a expectedAction, first int, afterWrite bool) {
		for at := first; ; at += 2 {
			proxy := &faultProxy{killAt: at, afterWrite: afterWrite}
			if runAction(a, proxy); !proxy.triggered() {
				Expect(at).To(BeNumerically(">", a.writes), "the operator was not killed at every write")
				return
			}
		}
	}
	watchImage := func(namespace string) v1alpha1.Policy {
		deploy(namespace, running())
		p := &v1alpha1.ImageWatch{ObjectMeta: named(namespace), Spec: v1alpha1.ImageWatchSpec{
			WriteTo: v1alpha1.WriteToTemplate, Images: []v1alpha1.ImageRule{{Tags: v1alpha1.Patterns{"dev"}}},
		}}
		server.Create(p)
		return p
	}
	actions := []TableEntry{
		Entry("a taint", expectedAction{path: "/nodes/NAMESPACE", writes: 1, state: v1alpha1.StateTainted, arrange: func(namespace string) v1alpha1.Policy {
			p := newTaintPolicy(namespace)
			p.Namespace = namespace
			server.Create(newNode(namespace), p)
			return p
		}}),
		Entry("defaults in a template", expectedAction{path: "/deployments/app", writes: 1, state: v1alpha1.StateAwaitingRestart, arrange: func(namespace string) v1alpha1.Policy {
			deploy(namespace, running())
			p := &v1alpha1.ResourceDefaultPolicy{ObjectMeta: named(namespace), Spec: v1alpha1.ResourceDefaultPolicySpec{
				WriteTo: v1alpha1.WriteToTemplate, Containers: []v1alpha1.ContainerDefaults{{Requests: &v1alpha1.Resources{CPU: "1m"}}},
			}}
			server.Create(p)
			return p
		}}),
		Entry("an image rollout", expectedAction{path: "/deployments/app", writes: 1, state: v1alpha1.StateUpdating, arrange: watchImage}),
		Entry("an image rollout and its rollback", expectedAction{path: "/deployments/app", writes: 2, state: v1alpha1.StateRolledBack, arrange: watchImage, react: crashFirstRollout}),
		Entry("an eviction", expectedAction{path: "/pods/app/eviction", writes: 1, state: v1alpha1.StateRemediating, arrange: func(namespace string) v1alpha1.Policy {
			deploy(namespace, crashing())
			p := newCrashLoopPolicy(namespace)
			server.Create(p)
			return p
		}}),
	}

	DescribeTable("killed before and after each write, acts exactly once and keeps track of it", func(a expectedAction) {
		// A run spends most of its time waiting, and has its own namespace and process, so four run at a time:
		// killing before and after the odd writes, and before and after the even ones.
		var runs sync.WaitGroup
		for _, first := range []int{1, 2} {
			for _, afterWrite := range []bool{false, true} {
				runs.Go(func() {
					defer GinkgoRecover()
					killAtEveryOtherWrite(a, first, afterWrite)
				})
			}
		}
		runs.Wait()
	}, actions)

	DescribeTable("with a conflict and a 429 before each write, acts exactly once and keeps track of it", func(a expectedAction) {
		runAction(a, &faultProxy{reject: true})
	}, actions)
})
