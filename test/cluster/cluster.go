// Package cluster runs a temporary Kubernetes cluster on one Linux machine, without a container engine.
//
// The control plane, DNS and a registry share one network namespace, the hub. Each node is a real kubelet with
// its own containerd, in namespaces of its own. There is no route in or out, so nothing outside can use the fixed
// token or the open kubelet ports. All paths derive from the cluster's name, so any process can attach to a cluster.
//
// The package needs root. It creates network namespaces, cgroups and a directory under /var/tmp, and Down removes them.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
)

// NameVariable is the environment variable that names the cluster to a command that runs in it.
const NameVariable = "TEST_CLUSTER"

// Cluster is a handle on a cluster, which may or may not be up.
type Cluster struct {
	// Name is the prefix of the cluster's network namespaces and cgroups.
	Name string
	// Dir holds the cluster's data and logs.
	Dir string
}

var validName = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]{0,38}[a-z0-9])?$`)

// Named returns the handle for a name.
func Named(name string) (*Cluster, error) {
	if !validName.MatchString(name) {
		return nil, fmt.Errorf("cluster name %q: use up to 40 lower-case letters, digits and dashes", name)
	}
	// $TMPDIR is not used, because it differs between the shell that starts a cluster and the sudo that stops it.
	return &Cluster{Name: name, Dir: filepath.Join("/var/tmp", name+".cluster")}, nil
}

// Current returns the cluster that this process runs in.
func Current() (*Cluster, error) {
	name := os.Getenv(NameVariable)
	if name == "" {
		return nil, errors.New("this must run inside a test cluster: use `make test-e2e`, or `bin/cluster exec`")
	}
	return Named(name)
}

// NodeName is the name of the i-th node that Up starts, counted from 1.
func NodeName(i int) string { return "node" + strconv.Itoa(i) }

// Kubeconfig is the path of an administrator's kubeconfig. It works from inside the hub only.
func (c *Cluster) Kubeconfig() string { return c.path("kubeconfig") }

// IsUp reports whether the cluster has been started and not taken down.
func (c *Cluster) IsUp() bool {
	_, err := os.Stat(netnsPath(c.hub()))
	return err == nil
}

// Up starts the cluster and returns when its nodes are ready. If it fails, it leaves nothing behind.
func (c *Cluster) Up(ctx context.Context, nodes int) error {
	if nodes < 0 || nodes > maxNodes {
		return fmt.Errorf("a cluster has 0 to %d nodes, not %d", maxNodes, nodes)
	}
	if err := Check(ctx); err != nil {
		return err
	}
	// If two processes start the same cluster, only one can create the namespace. The other must not clean up.
	if err := run(ctx, "ip", "netns", "add", c.hub()); err != nil {
		return fmt.Errorf("claiming the name %s: %w", c.Name, err)
	}
	if err := c.start(ctx, nodes); err != nil {
		return errors.Join(err, c.Down(context.WithoutCancel(ctx)))
	}
	return nil
}

func (c *Cluster) start(ctx context.Context, nodes int) error {
	for _, step := range []func(context.Context) error{
		c.makeDir, c.makeHubNetwork, c.writeCredentials, c.startControlPlane, c.startMainRegistry,
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	for i := 1; i <= nodes; i++ {
		if err := c.StartNode(ctx, Node{Name: NodeName(i)}); err != nil {
			return err
		}
	}
	for i := 1; i <= nodes; i++ {
		if err := c.AwaitNode(ctx, NodeName(i)); err != nil {
			return err
		}
	}
	if nodes == 0 {
		return nil
	}
	return c.routeServices(ctx)
}

func (c *Cluster) makeDir(context.Context) error {
	// A reboot ends a cluster but leaves its directory.
	if err := os.RemoveAll(c.Dir); err != nil {
		return err
	}
	if err := os.Mkdir(c.Dir, 0o700); err != nil {
		return err
	}
	return os.Mkdir(c.path("log"), 0o755)
}

// Down ends every process of the cluster and removes its namespaces, cgroups and files.
// It also works on a cluster that is only partly up, or not up at all.
func (c *Cluster) Down(ctx context.Context) error {
	// The hub's processes are killed first, because a test that runs there may be starting a node.
	errs := []error{killProcesses(ctx, c.hub())}
	nodes, _ := filepath.Glob(netnsPath(c.nodeScope("*")))
	for _, netns := range nodes {
		errs = append(errs, removeNetns(ctx, filepath.Base(netns)))
	}
	errs = append(errs, removeCgroups(ctx, c.nodeScope("*")), os.RemoveAll(c.Dir), removeNetns(ctx, c.hub()))
	return errors.Join(errs...)
}

func (c *Cluster) path(elem ...string) string {
	return filepath.Join(append([]string{c.Dir}, elem...)...)
}

// A cluster's name has no dot, so no cluster's namespaces can be mistaken for another's.
func (c *Cluster) hub() string { return c.Name + ".hub" }

// nodeScope names both a node's network namespace and its root cgroup.
func (c *Cluster) nodeScope(node string) string { return c.Name + ".node." + node }

// writeFiles writes files by path, with their directories.
func writeFiles(files map[string]string) error {
	for path, content := range files {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}
