package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/test/cluster/install"
)

const (
	operatorUser = "system:serviceaccount:" + install.Namespace + ":" + install.Deployment
	// bareUser sends the baseline's patches. Its requests are audited like the operator's, so that both bear that cost.
	bareUser    = "bare-client"
	auditPolicy = `apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules: [{level: Metadata, users: ["` + operatorUser + `", ` + bareUser + `]}]
`
)

type apiServer struct {
	env *envtest.Environment
	// admin is not audited.
	admin, bare client.WithWatch
	// kubeconfig is the operator's. It has only the shipped roles.
	kubeconfig               string
	bareKubeconfig, auditLog string
}

func (b *bench) startServers(ctx context.Context) (err error) {
	if b.registry, err = startRegistry(ctx, b.workloads/10); err != nil {
		return err
	}
	policyFile := filepath.Join(b.dir, "audit.yaml")
	if err := os.WriteFile(policyFile, []byte(auditPolicy), 0o600); err != nil {
		return err
	}
	env := &envtest.Environment{
		CRDDirectoryPaths:        []string{"config/crd/bases"},
		ControlPlaneStartTimeout: 2 * time.Minute,
		ControlPlaneStopTimeout:  2 * time.Minute,
		WebhookInstallOptions:    envtest.WebhookInstallOptions{Paths: []string{"config/webhook/manifests.yaml"}},
	}
	a := &apiServer{
		env: env, kubeconfig: filepath.Join(b.dir, "kubeconfig"), bareKubeconfig: filepath.Join(b.dir, "bare"), auditLog: filepath.Join(b.dir, "audit.log"),
	}
	env.ControlPlane.Etcd = &envtest.Etcd{}
	// etcd keeps every write in memory until its next snapshot.
	env.ControlPlane.Etcd.Configure().Set("quota-backend-bytes", fmt.Sprint(int64(8<<30))).Set("snapshot-count", "2000")
	env.ControlPlane.GetAPIServer().Configure().Set("audit-policy-file", policyFile).Set("audit-log-path", a.auditLog).Set("advertise-address", hostIP)
	if b.workloads*podsPerWorkload > wholePodsCached {
		env.ControlPlane.GetAPIServer().Configure().Set("watch-cache-sizes", "pods#0,replicasets.apps#0,deployments.apps#0")
	}
	if err := withMemoryLimit(b.memoryGiB*apiServerShare, func() error { _, err := env.Start(); return err }); err != nil {
		return err
	}
	b.api, env.Config.QPS = a, -1
	if a.admin, err = client.NewWithWatch(env.Config, client.Options{Scheme: kubeclient.NewScheme()}); err != nil {
		return err
	}
	return a.addUsers(ctx)
}

func (a *apiServer) addUsers(ctx context.Context) error {
	if err := os.WriteFile(a.kubeconfig, a.env.KubeConfig, 0o600); err != nil {
		return err
	}
	// No kubelet would run the Deployment, and envtest installs its own webhook configuration, which calls this machine.
	apply := `kubectl kustomize config/default | awk -v RS='\n---\n' -v ORS='\n---\n' '/^apiVersion: (rbac|v1)/' | kubectl apply --filename=-
		kubectl create clusterrolebinding bare --clusterrole=shipkeeper-manager --user=` + bareUser
	command := exec.CommandContext(ctx, "sh", "-ec", apply)
	command.Env = append(os.Environ(), "KUBECONFIG="+a.kubeconfig, "KUBECACHEDIR="+filepath.Dir(a.kubeconfig))
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("applying the roles: %w: %s", err, output)
	}
	bare, err := a.env.AddUser(envtest.User{Name: bareUser}, a.env.Config)
	if err != nil {
		return err
	}
	if a.bare, err = client.NewWithWatch(bare.Config(), client.Options{}); err != nil {
		return err
	}
	operator, err := a.env.AddUser(envtest.User{Name: operatorUser}, nil)
	if err != nil {
		return err
	}
	for file, user := range map[string]*envtest.AuthenticatedUser{a.kubeconfig: operator, a.bareKubeconfig: bare} {
		kubeconfig, err := user.KubeConfig()
		if err := errors.Join(err, os.WriteFile(file, kubeconfig, 0o600)); err != nil {
			return err
		}
	}
	return nil
}

func (a *apiServer) stop() error {
	if a == nil {
		return nil
	}
	return a.env.Stop()
}

// auditedRequest is one request in the audit log.
type auditedRequest struct {
	Verb      string
	User      struct{ Username string }
	ObjectRef struct{ Resource, Subresource string }
	Received  time.Time `json:"requestReceivedTimestamp"`
	Answered  time.Time `json:"stageTimestamp"`
}

func (c auditedRequest) writes() bool {
	return c.Verb != "get" && c.Verb != "list" && c.Verb != "watch"
}

// count returns how many of the operator's requests since a time match a filter. It leaves out those for the lease.
func (a *apiServer) count(since time.Time, wanted func(auditedRequest) bool) (int, error) {
	file, err := os.Open(a.auditLog)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	n, lines := 0, bufio.NewScanner(file)
	for lines.Scan() {
		var c auditedRequest
		// The last line may be half written.
		if json.Unmarshal(lines.Bytes(), &c) == nil && c.User.Username == operatorUser && c.ObjectRef.Resource != "leases" &&
			c.Received.After(since) && wanted(c) {
			n++
		}
	}
	return n, lines.Err()
}
