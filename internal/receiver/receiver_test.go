package receiver

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"shipkeeper.dev/shipkeeper/test/apiserver"
)

func TestReceiver(t *testing.T) { apiserver.RunSuite(t, "Receiver") }

// recordingManager is a manager that records where the receiver listens.
type recordingManager struct {
	manager.Manager
	listener net.Listener
}

func (a *recordingManager) Add(runnable manager.Runnable) error {
	if server, ok := runnable.(*manager.Server); ok {
		a.listener = server.Listener
	}
	return a.Manager.Add(runnable)
}

// replica is a running manager with a receiver.
type replica struct {
	*recordingManager
	pushed chan string
}

func (r replica) post(token, repository string) (int, error) {
	request, err := http.NewRequestWithContext(context.Background(), http.MethodPost,
		"http://"+r.listener.Addr().String()+"/push/"+token, strings.NewReader(`{"repository":"registry.example/`+repository+`"}`))
	if err != nil {
		return 0, err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err
	}
	return response.StatusCode, response.Body.Close()
}

var _ = DescribeTable("Setup refuses", func(o Options, message string) {
	Expect(Setup(nil, o, "", nil)).To(MatchError(ContainSubstring(message)))
},
	Entry("a short token", Options{Token: "short           "}, "--receiver-token: the token needs 16 characters"),
	Entry("a missing file", Options{TokenFile: "missing"}, "--receiver-token-file"),
	Entry("two tokens", Options{Token: testToken, TokenFile: "token"}, "not both"),
)

var _ = Describe("The receiver, under the shipped roles", Ordered, func() {
	var server *apiserver.Server
	BeforeAll(func() { server = apiserver.Start() })

	start := func(o Options, leads bool) replica {
		GinkgoHelper()
		config := rest.CopyConfig(server.Config)
		config.Impersonate.UserName = apiserver.OperatorUser
		// Without an election a manager leads. With one, it loses to the holder that the spec has put there.
		mgr, err := manager.New(config, manager.Options{
			Metrics:        metricsserver.Options{BindAddress: "0"},
			LeaderElection: !leads, LeaderElectionID: "shipkeeper", LeaderElectionNamespace: apiserver.Namespace,
		})
		Expect(err).NotTo(HaveOccurred())
		r := replica{recordingManager: &recordingManager{Manager: mgr}, pushed: make(chan string, 100)}
		o.Address = "127.0.0.1:0"
		Expect(Setup(r.recordingManager, o, apiserver.Namespace, func(path string) { r.pushed <- path })).To(Succeed())
		ctx, cancel := context.WithCancel(context.Background())
		ended := make(chan error, 1)
		go func() { ended <- mgr.Start(ctx) }()
		DeferCleanup(func() error {
			cancel()
			return <-ended
		})
		if leads {
			Eventually(mgr.Elected()).Should(BeClosed())
		}
		return r
	}

	It("is off without a token", func() {
		Expect(start(Options{}, true).listener).To(BeNil())
	})

	It("passes a push on, and takes a new token from its file", func() {
		file := filepath.Join(GinkgoT().TempDir(), "token")
		Expect(os.WriteFile(file, []byte(testToken+"\n"), 0o600)).To(Succeed())
		leader := start(Options{TokenFile: file}, true)
		Expect(leader.post(testToken, "shop/api")).To(Equal(http.StatusAccepted))
		Expect(leader.pushed).To(Receive(Equal("shop/api")))

		Expect(os.WriteFile(file, []byte("new-"+testToken), 0o600)).To(Succeed())
		Expect(leader.post(testToken, "shop/api")).To(Equal(http.StatusUnauthorized))
		Expect(leader.post("new-"+testToken, "shop/api")).To(Equal(http.StatusAccepted))
	})

	It("gets each push from the other replicas to the leader once, also one from before it led", func(ctx SpecContext) {
		Expect(server.Client.Create(ctx, &coordinationv1.Lease{
			ObjectMeta: metav1.ObjectMeta{Namespace: apiserver.Namespace, Name: "shipkeeper"},
			Spec:       coordinationv1.LeaseSpec{HolderIdentity: new("another"), LeaseDurationSeconds: new(int32(3600)), RenewTime: new(metav1.NowMicro())},
		})).To(Succeed())
		o := Options{Token: testToken}
		others := []replica{start(o, false), start(o, false)}
		var want []string
		statuses := make(chan int, 6)
		for i := range cap(statuses) {
			path := fmt.Sprint("shop/app-", i)
			want = append(want, path)
			go func() {
				status, _ := others[i%2].post(testToken, path)
				statuses <- status
			}()
		}
		for range want {
			Eventually(statuses).Should(Receive(Equal(http.StatusAccepted)))
		}

		leader := start(o, true)
		var got []string
		Eventually(leader.pushed).Should(HaveLen(len(want)))
		for range want {
			got = append(got, <-leader.pushed)
		}
		Expect(got).To(ConsistOf(want))

		Expect(others[0].post(testToken, want[5])).To(Equal(http.StatusAccepted))
		Eventually(leader.pushed).Should(Receive(Equal(want[5])))
		Consistently(leader.pushed).ShouldNot(Receive())
		Expect(others[0].pushed).To(BeEmpty())
	})

	It("keeps only the latest notifications, and replaces damaged ones", func(ctx SpecContext) {
		key := client.ObjectKey{Namespace: server.NewNamespace(), Name: leaseName}
		Expect(server.Client.Create(ctx, &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{
			Namespace: key.Namespace, Name: key.Name, Annotations: map[string]string{pushesAnnotation: "[{"},
		}})).To(Succeed())
		paths := make([]string, maxRelayed+1)
		for i := range paths {
			paths[i] = fmt.Sprintf("%0*d", maxPathLength, i)
		}
		r := &relay{reader: server.Client, writer: server.Client, key: key}
		Expect(r.deliver(ctx, paths)).To(Succeed())
		_, notifications, err := r.read(ctx)
		Expect(notifications, err).To(HaveLen(maxRelayed))
		Expect(notifications[0].Path).To(Equal(paths[1]))
	})
})
