package cluster

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"
)

const corefile = `.:53 {
  kubernetes cluster.local {
    kubeconfig %s test
  }
}
`

func (c *Cluster) startControlPlane(ctx context.Context) error {
	cert, key := c.certFile(apiIdentity), c.keyFile(apiIdentity)
	if err := c.startInHub(ctx,
		[]string{"etcd", "--data-dir", c.path("etcd"), "--unsafe-no-fsync"},
		[]string{
			"kube-apiserver", "--etcd-servers=http://127.0.0.1:2379", "--advertise-address", HubIP,
			"--tls-cert-file", cert, "--tls-private-key-file", key, "--token-auth-file", c.path("pki", "tokens.csv"),
			"--service-account-key-file", cert, "--service-account-signing-key-file", key,
			"--service-account-issuer=https://kubernetes.default.svc", "--service-cluster-ip-range", serviceCIDR,
			"--authorization-mode=RBAC", "--allow-privileged", "--kubelet-preferred-address-types=InternalIP",
			// OpenShift has this on, so the operator's role must be enough for it.
			"--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
			// The API server calls a webhook's pods directly, so it does not depend on kube-proxy.
			"--enable-aggregator-routing",
			// An aggregated API server, such as metrics-server, takes the user's name from a caller with this certificate.
			"--requestheader-client-ca-file", c.caFile(proxyIdentity), "--requestheader-username-headers=X-Remote-User",
			"--requestheader-group-headers=X-Remote-Group", "--requestheader-extra-headers-prefix=X-Remote-Extra-",
			"--proxy-client-cert-file", c.certFile(proxyIdentity), "--proxy-client-key-file", c.keyFile(proxyIdentity),
		},
	); err != nil {
		return err
	}
	if err := c.await(ctx, "kube-apiserver", func(ctx context.Context) error {
		_, err := c.get(ctx, apiServer+"/readyz")
		return err
	}); err != nil {
		return err
	}

	if err := writeFiles(map[string]string{c.path("Corefile"): fmt.Sprintf(corefile, c.Kubeconfig())}); err != nil {
		return err
	}
	return c.startInHub(ctx,
		[]string{
			"kube-controller-manager", "--kubeconfig", c.Kubeconfig(), "--leader-elect=false", "--secure-port=0",
			"--service-account-private-key-file", key, "--root-ca-file", c.caFile(apiIdentity),
			"--use-service-account-credentials", "--kube-api-qps=100", "--kube-api-burst=200",
			"--flex-volume-plugin-dir", c.path("flexvolume"),
		},
		[]string{"kube-scheduler", "--kubeconfig", c.Kubeconfig(), "--leader-elect=false", "--secure-port=0"},
		[]string{"coredns", "-conf", c.path("Corefile")},
	)
}

func (c *Cluster) startInHub(ctx context.Context, commands ...[]string) error {
	for _, argv := range commands {
		if _, err := c.startDaemon(ctx, argv[0], c.hub(), argv...); err != nil {
			return err
		}
	}
	return nil
}

// get reads from a server in the hub, as the cluster's administrator.
func (c *Cluster) get(ctx context.Context, url string) ([]byte, error) {
	transport, err := c.Transport()
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+adminToken)
	response, err := (&http.Client{Transport: transport, Timeout: 10 * time.Second}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("GET %s: %s", url, response.Status)
	}
	return io.ReadAll(response.Body)
}
