package image

import (
	"cmp"
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/controllers/image/plan"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/registry"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// observe reads only from the caches. It also returns the whole WorkloadRecord, which the executor saves into.
func (c *controller) observe(ctx context.Context, w *workload.Workload) (plan.Input, *record.Record, error) {
	stored, err := c.env.Records.Get(ctx, w)
	if err != nil {
		return plan.Input{}, nil, err
	}
	return plan.Input{
		Now: c.env.Clock.Now(), Workload: w, Record: stored.Spec.Images, State: c.state.Get(w.Ref), WatchingSince: c.env.WatchingSince(),
		Frozen: c.env.Freezes.Covers(ctx, w.Namespace),
		// The plugin cannot see the operator's webhook, and assumes that there is one.
		HasWebhook: c.env.Manager == nil || c.env.Admission.Served(),
		WantsHints: c.env.Scope.ReadOnly,
	}, stored, nil
}

// decide calls plan.Decide until it has all the answers that it needs. It never waits for a registry.
func (c *controller) decide(ctx context.Context, pass *registry.Pass, in plan.Input) plan.Plan {
	in.Answers = map[plan.Query]plan.Answer{}
	for {
		p := plan.Decide(in)
		if len(p.Queries) == 0 {
			return p
		}
		for _, query := range p.Queries {
			in.Answers[query] = c.answer(ctx, pass, in, query)
		}
	}
}

func (c *controller) answer(ctx context.Context, pass *registry.Pass, in plan.Input, query plan.Query) (answer plan.Answer) {
	switch q := query.(type) {
	case plan.TagQuery:
		if q.Order != nil {
			answer.Registry = pass.Highest(registryRequest(in, q.Image, q.NotBefore), q.Order)
		} else {
			answer.Registry = pass.Tag(registryRequest(in, q.Image, q.NotBefore))
		}
	case plan.SimilarTagsQuery:
		// A tag with no number in it suggests no pattern.
		if pattern, err := imageinfo.ParsePattern(imageinfo.SuggestPattern(q.Image.Tag)); err == nil {
			answer.Registry = pass.Highest(registryRequest(in, q.Image, time.Time{}), pattern)
		}
	case plan.SignatureQuery:
		request := registryRequest(in, q.Image, q.NotBefore)
		request.Interval = max(request.Interval, q.Interval)
		answer.Registry = pass.Verify(request, q.Digest, q.Trust)
	case plan.UpstreamQuery:
		answer.Upstream = c.readUpstream(ctx, in, q)
	case plan.DigestQuery:
		answer.Registry = pass.Exists(registryRequest(in, q.Image, q.NotBefore), q.Digest)
	case plan.CompareQuery:
		answer.Registry = pass.Compare(registryRequest(in, q.Image, time.Time{}), q.ImageID, q.Digest, q.Platform)
	case plan.PlatformsQuery:
		answer.Platforms = c.readPlatforms(ctx, in.Workload)
	case plan.SinglePlatformQuery:
		nodes, err := c.env.Cluster.Nodes.List(ctx, "")
		answer.Yes = err == nil && filter.All(nodes, func(node *corev1.Node) bool { return platformOf(node) == platformOf(nodes[0]) })
	case plan.BlocksQuery:
		answer.Blocks = c.readBlocks(ctx, q.Key, in.Workload.Ref)
	case plan.RecordQuery:
		answer.Yes = len(c.recordsByIndex(ctx, string(q.UID))) > 0
	case plan.WriterQuery:
		answer.Writer = c.readLastWriter(ctx, in.Workload.TemplateOwner(), q.Since)
	default:
		answer = c.inspect(ctx, in.Workload, query)
	}
	return answer
}

// inspect answers the queries about a failure, and about the obstacle that caused one.
func (c *controller) inspect(ctx context.Context, w *workload.Workload, query plan.Query) (answer plan.Answer) {
	switch inspector := c.env.Inspector; q := query.(type) {
	case plan.DetailsQuery:
		if q.Fresh {
			answer.Details = inspector.FreshDetails(ctx, w, q.Pod)
		} else {
			answer.Details = inspector.Details(ctx, w, q.Pod)
		}
	case plan.LogQuery:
		answer.Log = inspector.Log(ctx, q.Pod, q.Container, q.Lines)
	case plan.EventsQuery:
		answer.Events = inspector.Events(ctx, w)
	case plan.NoRoomQuery:
		answer.Yes, answer.Known = inspector.LacksRoom(ctx, w)
	case plan.ConfigQuery:
		answer.Yes, answer.Known = inspector.Lacks(ctx, w.Namespace, q.Object, q.WrittenAfter)
	case plan.NodeInUseQuery:
		node, err := c.env.Cluster.Nodes.Get(ctx, "", q.Node)
		answer.Yes, answer.Known = err == nil && diagnosis.TakesNewPod(node, &corev1.Pod{}), client.IgnoreNotFound(err) == nil
	}
	return answer
}

func registryRequest(in plan.Input, image imageinfo.Image, notBefore time.Time) registry.Request {
	return registry.Request{Image: image, Access: AccessOf(in.Workload, in.Policy.Admin), Interval: in.Policy.Rules.Interval, NotBefore: notBefore}
}

// AccessOf returns the credentials of a workload that has a template.
func AccessOf(w *workload.Workload, cloudIdentity bool) registry.Access {
	access := registry.AccessFor(w.Namespace, &w.Template.Spec, cloudIdentity)
	// Admission may give pods pull secrets that their template lacks.
	if i := slices.IndexFunc(w.Pods, workload.Active); i >= 0 {
		for _, secret := range w.Pods[i].Spec.ImagePullSecrets {
			if secret.Name != "" && !slices.Contains(access.PullSecrets, secret.Name) {
				access.PullSecrets = append(access.PullSecrets, secret.Name)
			}
		}
	}
	return access
}

// readPlatforms finds none in an install that may not read nodes. A workload is then rolled at most once per digest.
func (c *controller) readPlatforms(ctx context.Context, w *workload.Workload) map[string]imageinfo.Platform {
	platforms := map[string]imageinfo.Platform{}
	for _, pod := range w.Pods {
		if node, err := c.env.Cluster.Nodes.Get(ctx, "", pod.Spec.NodeName); err == nil {
			platforms[node.Name] = platformOf(node)
		}
	}
	return platforms
}

func platformOf(node *corev1.Node) imageinfo.Platform {
	return imageinfo.Platform{
		OS:           cmp.Or(node.Status.NodeInfo.OperatingSystem, node.Labels[corev1.LabelOSStable]),
		Architecture: cmp.Or(node.Status.NodeInfo.Architecture, node.Labels[corev1.LabelArchStable]),
	}
}

// readLastWriter reads from the API server, because the caches drop managed fields. It returns "" if the read fails, and
// for a write that only removed fields, which leaves no entry there.
func (c *controller) readLastWriter(ctx context.Context, w *workload.Workload, since time.Time) string {
	live := &metav1.PartialObjectMetadata{}
	live.SetGroupVersionKind(w.Object.GetObjectKind().GroupVersionKind())
	if c.env.Cluster.Client.Get(ctx, client.ObjectKeyFromObject(w.Object), live) != nil {
		return ""
	}
	writer := ""
	for _, write := range live.ManagedFields {
		if write.Manager != kube.FieldManager && write.Time != nil && !write.Time.Time.Before(since) && kube.OwnsField(write, "template") {
			writer, since = write.Manager, write.Time.Time
		}
	}
	return writer
}
