package cluster

import (
	"context"
	"fmt"
	"strings"
)

const metricsAPI = apiServer + "/apis/metrics.k8s.io/v1beta1"

// metricsManifests points the metrics API at the hub, through the Endpoints that older API servers read.
// The role is the one that every install of metrics-server adds.
const metricsManifests = `
apiVersion: v1
kind: Service
metadata: {namespace: kube-system, name: metrics-server}
spec: {ports: [{port: 4443}]}
---
apiVersion: v1
kind: Endpoints
metadata: {namespace: kube-system, name: metrics-server}
subsets: [{addresses: [{ip: ` + HubIP + `}], ports: [{port: 4443}]}]
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1beta1.metrics.k8s.io}
spec:
  group: metrics.k8s.io
  version: v1beta1
  groupPriorityMinimum: 100
  versionPriority: 100
  insecureSkipTLSVerify: true
  service: {namespace: kube-system, name: metrics-server, port: 4443}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: system:aggregated-metrics-reader
  labels: {rbac.authorization.k8s.io/aggregate-to-view: "true"}
rules: [{apiGroups: [metrics.k8s.io], resources: [pods, nodes], verbs: [get, list, watch]}]
`

// MetricsServer is the real metrics-server, which reads the kubelets every ten seconds.
type MetricsServer struct {
	cluster *Cluster
	daemon  *daemon
}

// StartMetricsServer runs metrics-server from PATH in the hub, and returns when the API server passes requests to it.
func (c *Cluster) StartMetricsServer(ctx context.Context) (*MetricsServer, error) {
	started, err := c.startDaemon(ctx, "metrics-server", c.hub(), "metrics-server",
		"--kubeconfig", c.Kubeconfig(), "--authentication-kubeconfig", c.Kubeconfig(), "--authorization-kubeconfig", c.Kubeconfig(),
		"--secure-port=4443", "--tls-cert-file", c.certFile(apiIdentity), "--tls-private-key-file", c.keyFile(apiIdentity),
		"--kubelet-insecure-tls", "--kubelet-preferred-address-types=InternalIP", "--metric-resolution=10s", "--kubelet-request-timeout=9s")
	if err != nil {
		return nil, err
	}
	m := &MetricsServer{cluster: c, daemon: started}
	if err = c.await(ctx, "metrics-server", func(ctx context.Context) error {
		// The API server backs off from an API that it has found unavailable, so it is told only once this one answers.
		_, err := c.get(ctx, "https://"+HubIP+":4443/livez")
		return err
	}); err == nil {
		err = m.kubectl(ctx, "apply")
	}
	if err == nil {
		err = c.await(ctx, "metrics-server", func(ctx context.Context) error {
			_, err := c.get(ctx, metricsAPI+"/pods")
			return err
		})
	}
	if err != nil {
		m.Kill()
		return nil, err
	}
	return m, nil
}

// Kill ends metrics-server, which leaves the cluster with a metrics API that fails.
func (m *MetricsServer) Kill() { m.daemon.stop() }

// Uninstall leaves the cluster with no metrics API.
func (m *MetricsServer) Uninstall(ctx context.Context) error {
	defer m.Kill()
	return m.kubectl(ctx, "delete", "--ignore-not-found")
}

func (m *MetricsServer) kubectl(ctx context.Context, args ...string) error {
	command := m.cluster.Command(ctx, "kubectl", append(args, "--filename=-")...)
	command.Stdin = strings.NewReader(metricsManifests)
	if out, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("kubectl %s for metrics-server: %w: %s", args[0], err, out)
	}
	return nil
}
