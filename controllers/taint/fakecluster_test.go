package taint

import (
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"pgregory.net/rapid"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/taint/plan"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// fakeCluster holds a few nodes and policies, which rapid changes.
type fakeCluster struct {
	t   *rapid.T
	now time.Time
	// nodes never change in place, so a pointer serves as a resource version.
	nodes    map[string]*corev1.Node
	policies map[string]*plan.PolicyEntry
	deleted  map[types.UID]v1alpha1.DeletionPolicy
	serial   int
	// onNodeChange and onPolicyChange stand for the operator's watches.
	onNodeChange   func(node string)
	onPolicyChange func()
}

func (c *fakeCluster) sortedNodes() []string { return slices.Sorted(maps.Keys(c.nodes)) }

func (c *fakeCluster) nodeNames() ([]string, error)           { return c.sortedNodes(), nil }
func (c *fakeCluster) node(name string) (*corev1.Node, error) { return c.nodes[name], nil }

func (c *fakeCluster) input(snapshot *policySnapshot, node *corev1.Node, now time.Time) plan.Input {
	return plan.Input{Now: now, Node: node, Record: c.recordOn(node), Policies: snapshot.policies, Deleted: c.deleted}
}

func (c *fakeCluster) snapshot() *policySnapshot {
	snapshot := &policySnapshot{}
	for _, entry := range policy.Rank("", slices.Collect(maps.Values(c.policies))) {
		snapshot.policies = append(snapshot.policies, plan.NewPolicy(entry, false))
	}
	return snapshot
}

func (c *fakeCluster) recordOn(node *corev1.Node) plan.Record {
	record, err := plan.ReadRecord(node)
	if err != nil {
		c.t.Fatalf("%s: %v", node.Name, err)
	}
	return record
}

func pick[T any](c *fakeCluster, label string, choices ...T) T {
	return rapid.SampledFrom(choices).Draw(c.t, label)
}

// oneIn shrinks to false.
func (c *fakeCluster) oneIn(n int, label string) bool {
	return rapid.IntRange(1, n).Draw(c.t, label) == n
}

// store writes a node, or deletes it for nil.
func (c *fakeCluster) store(name string, node *corev1.Node) {
	if c.nodes[name] = node; node == nil {
		delete(c.nodes, name)
	}
	c.onNodeChange(name)
}

// drawTaint has few keys and values, so that policies and people collide.
func (c *fakeCluster) drawTaint() corev1.Taint {
	return corev1.Taint{
		Key: pick(c, "key", "a", "b"), Value: pick(c, "value", "x", "x", "y"),
		Effect: pick(c, "effect", corev1.TaintEffectNoSchedule, corev1.TaintEffectNoExecute),
	}
}

func (c *fakeCluster) drawPool() string { return pick(c, "pool", "p", "q", "r") }

func (c *fakeCluster) drawStatus() corev1.ConditionStatus {
	return pick(c, "status", corev1.ConditionTrue, corev1.ConditionFalse, corev1.ConditionUnknown)
}

func (c *fakeCluster) drawNode() *corev1.Node {
	c.serial++
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("node-", c.serial), CreationTimestamp: metav1.NewTime(c.now)}}
	node.Labels = map[string]string{"pool": c.drawPool()}
	if c.oneIn(4, "registers with a taint") {
		node.Spec.Taints = []corev1.Taint{c.drawTaint()}
	}
	return node
}

func (c *fakeCluster) editNode(edit func(*corev1.Node)) {
	node := c.nodes[pick(c, "node", c.sortedNodes()...)].DeepCopy()
	edit(node)
	c.store(node.Name, node)
}

func (c *fakeCluster) drawSpec() v1alpha1.TaintPolicySpec {
	spec := v1alpha1.TaintPolicySpec{
		PolicySpec:        v1alpha1.PolicySpec{Priority: pick[int32](c, "priority", 0, 1), Suspend: c.oneIn(8, "suspend")},
		Nodes:             v1alpha1.NodeSelector{Selector: &metav1.LabelSelector{}},
		ExistingTaints:    pick(c, "existingTaints", v1alpha1.ExistingTaintsRespect, v1alpha1.ExistingTaintsRespect, v1alpha1.ExistingTaintsAdopt),
		DeletionPolicy:    pick(c, "deletionPolicy", v1alpha1.DeletionPolicyRemove, v1alpha1.DeletionPolicyRemove, v1alpha1.DeletionPolicyKeep),
		MaxNoExecuteNodes: pick(c, "maxNoExecuteNodes", nil, new(intstr.FromInt32(3)), new(intstr.FromString("50%"))),
		MaxTaintedNodes:   pick(c, "maxTaintedNodes", nil, nil, new(intstr.FromInt32(2)), new(intstr.FromString("50%"))),
	}
	if c.oneIn(8, "Preview") {
		spec.Mode = v1alpha1.ModePreview
	}
	if !c.oneIn(3, "selects all nodes") {
		spec.Nodes.Selector.MatchLabels = map[string]string{"pool": c.drawPool()}
	}
	for range 2 {
		if taint := c.drawTaint(); valueIn(spec.Taints, taint) == nil {
			spec.Taints = append(spec.Taints, v1alpha1.Taint{Key: v1alpha1.QualifiedName(taint.Key), Value: taint.Value, Effect: taint.Effect})
		}
	}
	if !c.oneIn(3, "has no trigger") {
		spec.When = []v1alpha1.Trigger{{
			Condition: &v1alpha1.ConditionTrigger{Type: "Broken", Statuses: []corev1.ConditionStatus{c.drawStatus()}},
			For:       pick[v1alpha1.Duration](c, "for", "", "1m"),
		}}
	}
	// With no when list, this makes the policy invalid.
	if c.oneIn(4, "Startup") {
		spec.Lifecycle = v1alpha1.LifecycleStartup
	}
	return spec
}

// changePolicy creates, edits or deletes a policy.
func (c *fakeCluster) changePolicy() {
	name := pick(c, "policy", "one", "two", "three", "four")
	stored := c.policies[name]
	if stored != nil && c.oneIn(3, "deleted") {
		c.deletePolicy(name)
		return
	}
	c.serial++
	p := &v1alpha1.TaintPolicy{Spec: c.drawSpec(), ObjectMeta: metav1.ObjectMeta{
		Namespace: "admin", Name: name, UID: types.UID(fmt.Sprint(c.serial)), Generation: 1, CreationTimestamp: metav1.NewTime(c.now),
	}}
	if stored != nil {
		p.ObjectMeta = stored.Policy.ObjectMeta
		p.Generation++
	}
	c.policies[name] = policy.NewEntry(&policy.Scope{AdminNamespaces: []string{"admin"}}, p, plan.Compile)
	c.onPolicyChange()
}

func (c *fakeCluster) deletePolicy(name string) {
	p := c.policies[name].Policy
	c.deleted[p.UID] = plan.DeletionPolicyOf(p)
	delete(c.policies, name)
	c.onPolicyChange()
}
