package taint

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

type target = engine.Target[*v1alpha1.TaintPolicy, *rules, *corev1.Node]

// Candidates implements engine.Targets. A node with a record may hold a taint from an earlier selector.
func (c *controller) Candidates(ctx context.Context, e *entry) ([]kube.Ref, error) {
	return c.nodesWhere(ctx, func(node *corev1.Node) bool {
		verdict := e.Rules.judge(node)
		return verdict.Selected || verdict.OptedOut || hasRecord(node)
	})
}

// Unfinished implements engine.Targets.
func (c *controller) Unfinished(ctx context.Context) ([]kube.Ref, error) {
	if len(c.env.Scope.AdminNamespaces) == 0 {
		return nil, nil
	}
	return c.nodesWhere(ctx, hasRecord)
}

func (c *controller) nodesWhere(ctx context.Context, wanted func(*corev1.Node) bool) ([]kube.Ref, error) {
	nodes, err := c.env.Cluster.Nodes.List(ctx, "")
	var refs []kube.Ref
	for _, node := range nodes {
		if wanted(node) {
			refs = append(refs, kube.NodeRef(node.Name))
		}
	}
	return refs, err
}

func hasRecord(node *corev1.Node) bool {
	return metav1.HasAnnotation(node.ObjectMeta, v1alpha1.TaintsAnnotation)
}

// Load implements engine.Targets.
func (c *controller) Load(ctx context.Context, ref kube.Ref) (target, error) {
	if ref != kube.NodeRef(ref.Name) || len(c.env.Scope.AdminNamespaces) == 0 {
		return target{}, engine.ErrNoTarget
	}
	entries, err := c.policies.Admin(ctx)
	if err != nil {
		return target{}, err
	}
	node, err := c.env.Cluster.Nodes.Get(ctx, "", ref.Name)
	switch {
	case apierrors.IsNotFound(err), err == nil && len(entries) == 0 && !hasRecord(node):
		return target{}, engine.ErrNoTarget
	case err != nil:
		return target{}, err
	}
	match := policy.NewMatch("", entries, func(e *entry) policy.Selection { return e.Rules.judge(node) })
	return target{Value: node, Object: node, Match: match}, nil
}

// cachedNodes is the fleet as the cache has it. If that cannot be read, the tally starts over next time.
type cachedNodes struct{ *controller }

func (c cachedNodes) nodeNames() []string {
	nodes, err := c.env.Cluster.Nodes.List(c.env.Cluster.Context(), "")
	if err != nil {
		c.tally.touchAll()
	}
	names := make([]string, len(nodes))
	for i, node := range nodes {
		names[i] = node.Name
	}
	return names
}

func (c cachedNodes) node(name string) *corev1.Node {
	node, err := c.env.Cluster.Nodes.Get(c.env.Cluster.Context(), "", name)
	if err != nil && !apierrors.IsNotFound(err) {
		c.tally.touchAll()
	}
	return node
}

const daemonPodIndex = "DaemonSet and node"

func indexDaemonPod(pod *corev1.Pod) []string {
	if owner := daemonSetOf(pod); owner != nil {
		return []string{string(owner.UID) + "/" + pod.Spec.NodeName}
	}
	return nil
}

// daemonSetOf returns the DaemonSet of a pod that is on a node, or nil.
func daemonSetOf(pod *corev1.Pod) *metav1.OwnerReference {
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil && owner.Kind == "DaemonSet" && pod.Spec.NodeName != "" {
		return owner
	}
	return nil
}

func (c *controller) daemons(r *roster) func(types.NamespacedName, string) daemon {
	return func(name types.NamespacedName, node string) daemon {
		set := r.daemonSets[name]
		pods, err := c.env.Cluster.Pods.ByIndex(c.env.Cluster.Context(), daemonPodIndex, string(set.UID)+"/"+node)
		if err != nil {
			return daemon{set: set, unreadable: true}
		}
		// An owner reference is anyone's to write, so only the DaemonSet's own namespace counts.
		return daemon{set: set, pods: slices.DeleteFunc(pods, func(pod *corev1.Pod) bool { return pod.Namespace != set.Namespace })}
	}
}

// daemonCaches stands for the caches of DaemonSets and pods, which run only once a policy names a DaemonSet.
type daemonCaches struct{ *controller }

func (c daemonCaches) Start() {
	entries, _ := c.policies.Admin(c.env.Cluster.Context())
	if slices.ContainsFunc(entries, func(e *entry) bool { return len(e.Rules.daemonSets()) > 0 }) {
		c.env.Cluster.DaemonSets.Start()
		c.env.Cluster.Pods.Start()
	}
}

// Ready leaves a cache that cannot be read to the policies that need it: they report it, and the others carry on.
func (c daemonCaches) Ready(ctx context.Context) error {
	if _, err := c.roster(ctx); err != nil {
		return err
	}
	return ctx.Err()
}
