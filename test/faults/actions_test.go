package faults_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/registry"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/test/apiserver"
	"shipkeeper.dev/shipkeeper/test/cluster/image"
)

// expectedAction is something that a policy does, as seen from the API server.
type expectedAction struct {
	// path is where it writes, and writes how often.
	path   string
	writes int
	// state is where it leaves its target.
	state   v1alpha1.State
	arrange func(namespace string) v1alpha1.Policy
	// react, if set, plays the cluster's answer to what has been written so far.
	react func(namespace string)
}

var _ = Describe("The real binary", Ordered, ContinueOnFailure, func() {
	var (
		binary, oldImage string
		images           *httptest.Server
	)
	running := func() corev1.ContainerStatus {
		return corev1.ContainerStatus{Ready: true, ImageID: oldImage, State: corev1.ContainerState{
			Running: &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(time.Now().Add(-time.Hour))},
		}}
	}
	named := func(namespace string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: namespace, Name: "p"} }

	BeforeAll(func(ctx context.Context) {
		binary = filepath.Join(GinkgoT().TempDir(), "manager")
		output, err := exec.CommandContext(ctx, "go", "build", "-ldflags=-s -w", "-o", binary, apiserver.RepoPath()).CombinedOutput()
		Expect(err).NotTo(HaveOccurred(), "%s", output)

		// The registry is its own proxy. Agreeing to a tunnel lets the operator find that it speaks no TLS.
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

	play := func(a expectedAction, t *trap) {
		t.binary, t.namespace, t.registryProxy = binary, server.NewNamespace(), images.URL
		p := a.arrange(t.namespace)
		defer t.set()()
		writes := func() int {
			if t.revive(); a.react != nil {
				a.react(t.namespace)
			}
			return t.writesTo(strings.ReplaceAll(a.path, "NAMESPACE", t.namespace))
		}
		Eventually(writes).Should(BeNumerically(">=", a.writes))

		check := client.RawPatch(client.Merge.Type(), []byte(`{"metadata": {"annotations": {"shipkeeper.dev/check": "now"}}}`))
		Expect(server.Client.Patch(context.Background(), p, check)).To(Succeed())
		Eventually(func() v1alpha1.PolicyStatus {
			writes()
			return server.Status(p)
		}).Should(And(HaveField("LastHandledCheck", "now"), HaveField("Counts", Equal(map[v1alpha1.State]int32{a.state: 1}))))
		Expect(writes()).To(Equal(a.writes))
	}
	follow := func(namespace string) v1alpha1.Policy {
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
		Entry("a delivery", expectedAction{path: "/deployments/app", writes: 1, state: v1alpha1.StateUpdating, arrange: follow}),
		Entry("a delivery and its rollback", expectedAction{path: "/deployments/app", writes: 2, state: v1alpha1.StateRolledBack, arrange: follow, react: crashFirstRollout}),
		Entry("an eviction", expectedAction{path: "/pods/app/eviction", writes: 1, state: v1alpha1.StateRemediating, arrange: func(namespace string) v1alpha1.Policy {
			deploy(namespace, crashing())
			p := newCrashLoopPolicy(namespace)
			server.Create(p)
			return p
		}}),
	}

	DescribeTable("killed before and after each write, acts exactly once and keeps track of it", func(a expectedAction) {
		sprung := func(at int, after bool) bool {
			By(fmt.Sprintf("killing at write %d, with the write made: %t", at, after))
			t := &trap{at: at, after: after}
			play(a, t)
			return t.sprung()
		}
		at := 1
		for ; sprung(at, false); at++ {
			sprung(at, true)
		}
		Expect(at).To(BeNumerically(">", a.writes), "the operator was not killed at every write")
	}, actions)

	DescribeTable("with a conflict and a 429 before each write, acts exactly once and keeps track of it", func(a expectedAction) {
		play(a, &trap{refuse: true})
	}, actions)
})
