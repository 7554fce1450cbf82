package notify

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/retry"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/history"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/record"
)

const openIndex = "has an open history entry of"

// TargetHistories finds the histories of workloads and nodes in the caches.
type TargetHistories struct {
	cluster *kubeclient.Cluster
	records *record.Store
}

// NewTargetHistories adds its indexes to the caches, and starts none.
func NewTargetHistories(cluster *kubeclient.Cluster, records *record.Store) *TargetHistories {
	records.Cache.AddIndex(openIndex, func(stored *v1alpha1.WorkloadRecord) []string {
		return openPolicies(ptr.Deref(stored.Spec.History, nil))
	})
	cluster.Nodes.AddIndex(openIndex, func(node *corev1.Node) []string {
		// This runs at every heartbeat of every node, so it decodes as few as it can.
		if stored := node.Annotations[v1alpha1.HistoryAnnotation]; !strings.Contains(stored, `"unsent"`) && !strings.Contains(stored, `"firing"`) {
			return nil
		}
		entries, _ := history.OfNode(node)
		return openPolicies(entries)
	})
	return &TargetHistories{cluster: cluster, records: records}
}

func indexKey(kind, policy string) string { return kind + " " + policy }

func openPolicies(entries v1alpha1.History) (keys []string) {
	for _, entry := range entries {
		if entry.Result == v1alpha1.ResultInProgress || len(entry.Unsent)+len(entry.Firing) > 0 {
			keys = append(keys, indexKey(entry.Kind, entry.Policy))
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Of returns the histories in which a policy has an entry that is in progress, unsent or firing. A record may name any policy,
// so one outside the admin namespaces gets only those of its own namespace.
func (t *TargetHistories) Of(ctx context.Context, p Policy) ([]History, error) {
	if p.Kind == v1alpha1.KindTaintPolicy {
		return t.ofNodes(ctx, p)
	}
	records, err := t.records.Cache.ByIndex(ctx, openIndex, indexKey(p.Kind, p.Key.String()))
	var found []History
	for _, stored := range records {
		if ref, owned := record.WorkloadOf(stored); owned && (p.Admin || ref.Namespace == p.Key.Namespace) {
			found = append(found, History{Target: ref, Entries: *stored.Spec.History, Edit: func(ctx context.Context, edit record.HistoryEdit) error {
				return t.records.EditStoredHistory(ctx, client.ObjectKeyFromObject(stored), edit)
			}})
		}
	}
	return found, err
}

func (t *TargetHistories) ofNodes(ctx context.Context, p Policy) ([]History, error) {
	if !p.Admin {
		return nil, nil
	}
	nodes, err := t.cluster.Nodes.ByIndex(ctx, openIndex, indexKey(p.Kind, p.Key.String()))
	var found []History
	for _, node := range nodes {
		entries, _ := history.OfNode(node) // The index has decoded it.
		found = append(found, History{Target: kube.NodeRef(node.Name), Entries: entries, Edit: func(ctx context.Context, edit record.HistoryEdit) error {
			return client.IgnoreNotFound(retry.RetryOnConflict(retry.DefaultRetry, func() error { return t.editNode(ctx, node.Name, edit) }))
		}})
	}
	return found, err
}

func (t *TargetHistories) editNode(ctx context.Context, name string, edit record.HistoryEdit) error {
	node, err := t.cluster.Nodes.GetLive(ctx, "", name)
	if err != nil {
		return err
	}
	entries, err := history.OfNode(node)
	if err != nil || len(entries) == 0 {
		return err
	}
	changed := history.WithNode(node, edit(entries)).DeepCopy()
	if err := t.cluster.Client.Patch(ctx, changed, client.MergeFromWithOptions(node, client.MergeFromWithOptimisticLock{})); err != nil {
		return err
	}
	t.cluster.Nodes.Assume(changed)
	return nil
}
