package image

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/registry"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// recordIndex finds a record by its UID, and by each digest that it blocks.
const recordIndex = "image blocks"

func indexRecord(stored *v1alpha1.WorkloadRecord) []string {
	if _, owned := record.WorkloadOf(stored); !owned || stored.Spec.Images == nil {
		return nil
	}
	keys := []string{string(stored.UID)}
	for key := range blocksIn(stored) {
		keys = append(keys, key.String())
	}
	return keys
}

// liveWorld is the world of one decision, in a real cluster.
type liveWorld struct {
	*visit
	ctx      context.Context
	access   registry.Access
	interval time.Duration
}

func (v *visit) world(ctx context.Context, e *entry) world {
	access := registry.AccessFor(v.workload.Namespace, &v.workload.Template.Spec, e.Admin)
	// Admission may give pods pull secrets that their template lacks.
	if i := slices.IndexFunc(v.workload.Pods, workload.Active); i >= 0 {
		for _, secret := range v.workload.Pods[i].Spec.ImagePullSecrets {
			if secret.Name != "" && !slices.Contains(access.PullSecrets, secret.Name) {
				access.PullSecrets = append(access.PullSecrets, secret.Name)
			}
		}
	}
	return &liveWorld{visit: v, ctx: ctx, access: access, interval: e.Rules.interval}
}

func (l *liveWorld) request(image imageinfo.Image, notBefore time.Time) registry.Request {
	return registry.Request{Image: image, Access: l.access, Interval: l.interval, NotBefore: notBefore}
}

func (l *liveWorld) target(image imageinfo.Image, r *rule, notBefore time.Time) imageinfo.Answer {
	if r.Semver != "" {
		return l.pass.Semver(l.request(image, notBefore), r.versions)
	}
	return l.pass.Tag(l.request(image, notBefore))
}

func (l *liveWorld) exists(image imageinfo.Image, digest string, notBefore time.Time) imageinfo.Answer {
	return l.pass.Exists(l.request(image, notBefore), digest)
}

func (l *liveWorld) compare(image imageinfo.Image, id, digest string, platform imageinfo.Platform) imageinfo.Answer {
	return l.pass.Compare(l.request(image, time.Time{}), id, digest, platform)
}

// platform is unknown to an install that may not read nodes. It then rolls at most once per digest.
func (l *liveWorld) platform(name string) imageinfo.Platform {
	node, err := l.env.Cluster.Nodes.Get(l.ctx, "", name)
	if err != nil {
		return imageinfo.Platform{}
	}
	return platformOf(node)
}

func platformOf(node *corev1.Node) imageinfo.Platform {
	return imageinfo.Platform{
		OS:           cmp.Or(node.Status.NodeInfo.OperatingSystem, node.Labels[corev1.LabelOSStable]),
		Architecture: cmp.Or(node.Status.NodeInfo.Architecture, node.Labels[corev1.LabelArchStable]),
	}
}

func (l *liveWorld) onePlatform() bool {
	nodes, err := l.env.Cluster.Nodes.List(l.ctx, "")
	return err == nil && every(nodes, func(node *corev1.Node) bool { return platformOf(node) == platformOf(nodes[0]) })
}

func (l *liveWorld) blocks(key blockKey) []block {
	// The cache has just given this workload's own record.
	records, _ := l.env.Records.Cache.ByIndex(l.ctx, recordIndex, key.String())
	var blocks []block
	for _, stored := range records {
		ref, _ := record.WorkloadOf(stored)
		if ref == l.workload.Ref {
			continue
		}
		b := block{source: stored.UID, where: ref.String(), since: blocksIn(stored)[key]}
		if ref.Namespace != l.workload.Namespace {
			// The message is kept where this workload's tenant can read it.
			b.where = "a workload of another namespace"
		}
		blocks = append(blocks, b)
	}
	slices.SortFunc(blocks, func(a, b block) int { return cmp.Or(a.since.Compare(b.since), cmp.Compare(a.source, b.source)) })
	return blocks
}

func (l *liveWorld) hasRecord(uid types.UID) bool {
	records, _ := l.env.Records.Cache.ByIndex(l.ctx, recordIndex, string(uid))
	return len(records) > 0
}

// lastWriter reads live, as the caches drop managed fields. A write that only removes fields leaves no trace in them.
func (l *liveWorld) lastWriter(since time.Time) string {
	live := &metav1.PartialObjectMetadata{}
	owner := l.workload.TemplateOwner().Object
	live.SetGroupVersionKind(owner.GetObjectKind().GroupVersionKind())
	if l.env.Cluster.Client.Get(l.ctx, client.ObjectKeyFromObject(owner), live) != nil {
		return ""
	}
	writer := ""
	for _, write := range live.ManagedFields {
		if write.Manager != kube.FieldManager && write.Time != nil && !write.Time.Time.Before(since) &&
			write.FieldsV1 != nil && bytes.Contains(write.FieldsV1.GetRawBytes(), []byte(`"f:template"`)) {
			writer, since = write.Manager, write.Time.Time
		}
	}
	return writer
}
