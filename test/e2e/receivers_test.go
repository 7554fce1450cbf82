package e2e_test

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/test/cluster"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

var _ = BeforeInstall(func(s *InstallSettings) { s.Env["SHIPKEEPER_ALLOWED_NOTIFICATION_HOSTS"] = cluster.HubIP })

// noAnswer has a receiver keep each request waiting.
const noAnswer = -1

// receiver is a server that keeps the bodies that it has answered with 200.
type receiver struct {
	url    string
	answer atomic.Int32

	mutex  sync.Mutex
	bodies []string
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body)
	switch answer := int(r.answer.Load()); answer {
	case noAnswer:
		<-request.Context().Done()
	case http.StatusOK:
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.bodies = append(r.bodies, string(body))
	default:
		w.WriteHeader(answer)
	}
}

func (r *receiver) taken() []string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.bodies)
}

func listenAsReceiver() *receiver {
	GinkgoHelper()
	r := &receiver{}
	r.answer.Store(http.StatusOK)
	r.url = "http://" + Listen(r)
	return r
}

func createReceiverSecret(namespace, name, url string) {
	GinkgoHelper()
	Create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, StringData: map[string]string{"url": url}})
}

// newReceiver starts a receiver, and creates its Secret.
func newReceiver(namespace, name string) *receiver {
	GinkgoHelper()
	r := listenAsReceiver()
	createReceiverSecret(namespace, name, r.url)
	return r
}

// startAlertmanager starts a real one, and creates its Secret. It returns the receiver that Alertmanager passes its alerts on to.
func startAlertmanager(namespace, name string) *receiver {
	GinkgoHelper()
	// The address is free, because the suite has the cluster's network to itself.
	const address = "127.0.0.1:9093"
	r, folder := listenAsReceiver(), GinkgoT().TempDir()
	Expect(os.WriteFile(filepath.Join(folder, "alertmanager.yml"), fmt.Appendf(nil, `
route: {receiver: test, group_wait: 0s, group_interval: 1s}
receivers: [{name: test, webhook_configs: [{url: %q, send_resolved: true}]}]`, r.url), 0o600)).To(Succeed())
	debian, _ := exec.LookPath("prometheus-alertmanager")
	ctx, kill := context.WithCancel(context.Background())
	command := exec.CommandContext(ctx, cmp.Or(debian, "alertmanager"),
		"--config.file=alertmanager.yml", "--storage.path=data", "--web.listen-address="+address, "--cluster.listen-address=", "--log.level=warn")
	command.Dir, command.Stderr = folder, GinkgoWriter
	Expect(command.Start()).To(Succeed())
	DeferCleanup(func() {
		kill()
		_ = command.Wait()
	})
	createReceiverSecret(namespace, name, "http://"+Listen(httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address})))
	return r
}

// alertNotification matches what Alertmanager sends about the rollback of api.
func alertNotification(status, namespace string) OmegaMatcher {
	return MatchRegexp(`"status":"%s","labels":{"alertname":"ShipkeeperRollBackImage","cause":"Crashing",[^}]*"namespace":"%s"[^}]*"target":"api"`, status, namespace)
}
