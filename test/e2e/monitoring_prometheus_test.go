package e2e_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
	"shipkeeper.dev/shipkeeper/test/monitoring"
)

// monitoringAddress is free, because the suite has the cluster's network to itself.
const monitoringAddress = "127.0.0.1:9090"

type monitoringServiceMonitor struct {
	Metadata metav1.ObjectMeta
	Spec     struct {
		Selector  metav1.LabelSelector
		Endpoints []struct {
			Port, Scheme  string
			Authorization struct{ Credentials corev1.SecretKeySelector }
			TLSConfig     struct{ InsecureSkipVerify bool }
		}
	}
}

// monitoringConfig turns the ServiceMonitor into a Prometheus configuration, as the Prometheus Operator would.
func monitoringConfig() string {
	GinkgoHelper()
	monitor := monitoring.Read[monitoringServiceMonitor](RepoPath(), "service_monitor.yaml")
	namespace, endpoint := monitor.Metadata.Namespace, monitor.Spec.Endpoints[0]

	var services corev1.ServiceList
	Expect(K8s.List(context.Background(), &services, client.InNamespace(namespace), client.MatchingLabels(monitor.Spec.Selector.MatchLabels))).To(Succeed())
	Expect(services.Items).To(HaveLen(1))
	service := services.Items[0]
	port := slices.IndexFunc(service.Spec.Ports, func(port corev1.ServicePort) bool { return port.Name == endpoint.Port })
	Expect(port).NotTo(Equal(-1), "the Service has no port %s", endpoint.Port)

	// Like the Prometheus Operator, it scrapes each pod behind the Service.
	var targets []string
	for _, pod := range Operator.Pods() {
		targets = append(targets, fmt.Sprintf(`"%s:%d"`, pod.Status.PodIP, service.Spec.Ports[port].Port))
	}

	credentials := endpoint.Authorization.Credentials
	token := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: credentials.Name}}
	Eventually(func() []byte { return Reload(token).Data[credentials.Key] }).ShouldNot(BeEmpty())

	return fmt.Sprintf(`
global: {scrape_interval: 5s, evaluation_interval: 2s}
rule_files: [rules.yaml]
scrape_configs:
- job_name: %s
  scheme: %s
  authorization: {credentials: %s}
  tls_config: {insecure_skip_verify: %t}
  static_configs: [{targets: [%s], labels: {namespace: %s}}]
`, service.Name, endpoint.Scheme, token.Data[credentials.Key], endpoint.TLSConfig.InsecureSkipVerify,
		strings.Join(targets, ", "), namespace)
}

func monitoringStartPrometheus() {
	GinkgoHelper()
	folder := GinkgoT().TempDir()
	monitoring.WriteRules(RepoPath(), folder)
	Expect(os.WriteFile(filepath.Join(folder, "prometheus.yml"), []byte(monitoringConfig()), 0o600)).To(Succeed())
	ctx, kill := context.WithCancel(context.Background())
	command := exec.CommandContext(ctx, monitoring.Tool(RepoPath(), "prometheus"),
		"--config.file=prometheus.yml", "--storage.tsdb.path=data", "--web.listen-address="+monitoringAddress, "--log.level=warn")
	command.Dir, command.Stderr = folder, GinkgoWriter
	Expect(command.Start()).To(Succeed())
	DeferCleanup(func() {
		kill()
		_ = command.Wait()
	})
}

type monitoringSeries struct{ Metric map[string]string }

func monitoringQuery(query string) ([]monitoringSeries, error) {
	request, err := http.NewRequestWithContext(context.Background(), http.MethodGet,
		"http://"+monitoringAddress+"/api/v1/query?query="+url.QueryEscape(query), nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var answer struct {
		Error string
		Data  struct{ Result []monitoringSeries }
	}
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil || answer.Error != "" {
		return nil, fmt.Errorf("%s: %s", response.Status, answer.Error)
	}
	return answer.Data.Result, nil
}
