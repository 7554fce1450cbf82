package cluster

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"
)

//go:embed node/*
var nodeFiles embed.FS

var nodeTemplates = template.Must(template.ParseFS(nodeFiles, "node/*"))

// Node describes a kubelet.
type Node struct {
	Name string
	// Labels go to --node-labels, which refuses most keys under kubernetes.io.
	Labels map[string]string
	// Taints go to --register-with-taints, as key=value:Effect.
	Taints []string
}

func (n Node) kubeletFlags() []string {
	var flags []string
	for key, value := range n.Labels {
		flags = append(flags, "--node-labels="+key+"="+value)
	}
	if len(n.Taints) > 0 {
		flags = append(flags, "--register-with-taints="+strings.Join(n.Taints, ","))
	}
	return flags
}

// nodeSettings fills in the files under node/.
type nodeSettings struct {
	Name, Home, IP, PodCIDR, Cgroup      string
	HubIP, ClusterCIDR, Kubeconfig, Logs string
	PauseImage, Registries, CNIPlugins   string
	KubeletMinor                         int
}

// StaticPodDir is where a node's kubelet looks for static pods.
func (c *Cluster) StaticPodDir(node string) string { return c.path("nodes", node, "manifests") }

// StartNode starts a kubelet, which then registers itself.
func (c *Cluster) StartNode(ctx context.Context, node Node) error {
	if !validName.MatchString(node.Name) {
		return fmt.Errorf("node name %q: use up to 40 lower-case letters, digits and dashes", node.Name)
	}
	slot, err := c.nextNumber("node")
	if err != nil {
		return err
	}
	if slot >= maxNodes {
		return fmt.Errorf("this cluster has used the addresses of all its %d nodes", maxNodes)
	}
	version, err := output(ctx, "kubelet", "--version")
	if err != nil {
		return err
	}
	var minor int
	if _, err := fmt.Sscanf(version, "Kubernetes v1.%d.", &minor); err != nil {
		return fmt.Errorf("reading the kubelet's version from %q: %w", version, err)
	}
	scope, home := c.nodeScope(node.Name), c.path("nodes", node.Name)
	if err := run(ctx, "ip", "netns", "add", scope); err != nil {
		return err
	}
	if err := errors.Join(
		c.makeNodeNetwork(ctx, scope, slot),
		makeCgroup(scope),
		os.MkdirAll(c.StaticPodDir(node.Name), 0o755),
		writeNodeFiles(nodeSettings{
			Name: node.Name, Home: home, IP: nodeIP(slot), PodCIDR: nodePodCIDR(slot), Cgroup: scope,
			HubIP: HubIP, ClusterCIDR: podCIDR, Kubeconfig: c.Kubeconfig(), Logs: c.path("log"),
			PauseImage: pauseImage, Registries: c.path("registries"), CNIPlugins: cniDir(), KubeletMinor: minor,
		}),
	); err != nil {
		return fmt.Errorf("preparing %s: %w", node.Name, err)
	}
	// The script is process 1 of its own PID namespace, so every container ends with it.
	_, err = c.startDaemon(ctx, node.Name, scope, append([]string{
		"unshare", "--mount", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc", "bash", filepath.Join(home, "init.sh"),
	}, node.kubeletFlags()...)...)
	return err
}

func writeNodeFiles(settings nodeSettings) error {
	files := map[string]string{}
	for _, file := range nodeTemplates.Templates() {
		var text strings.Builder
		if err := file.Execute(&text, settings); err != nil {
			return err
		}
		files[filepath.Join(settings.Home, file.Name())] = text.String()
	}
	return writeFiles(files)
}

// AwaitNode returns when a node is Ready and its not-ready taint has been removed.
func (c *Cluster) AwaitNode(ctx context.Context, name string) error {
	type taint struct{ Key string }
	type condition struct{ Type, Status string }
	return c.await(ctx, name, func(ctx context.Context) error {
		body, err := c.get(ctx, apiServer+"/api/v1/nodes/"+name)
		if err != nil {
			return err
		}
		var node struct {
			Spec   struct{ Taints []taint }
			Status struct{ Conditions []condition }
		}
		if err := json.Unmarshal(body, &node); err != nil {
			return err
		}
		if !slices.Contains(node.Status.Conditions, condition{"Ready", "True"}) ||
			slices.Contains(node.Spec.Taints, taint{"node.kubernetes.io/not-ready"}) {
			return errors.New("the node is not ready")
		}
		return nil
	})
}

// StopNode ends a node's kubelet and containers, and removes its files. The Node object stays.
func (c *Cluster) StopNode(ctx context.Context, name string) error {
	scope := c.nodeScope(name)
	return errors.Join(removeNetns(ctx, scope), removeCgroups(ctx, scope), os.RemoveAll(c.path("nodes", name)))
}
