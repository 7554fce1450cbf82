package image

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/image/plan"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/record"
)

// blockIndex finds a record by its UID, and by each digest that it blocks.
const blockIndex = "image blocks"

func indexBlocks(stored *v1alpha1.WorkloadRecord) []string {
	if _, owned := record.WorkloadOf(stored); !owned || stored.Spec.Images == nil {
		return nil
	}
	keys := []string{string(stored.UID)}
	for key := range plan.BlocksIn(stored) {
		keys = append(keys, key.String())
	}
	return keys
}

func (c *controller) recordsByIndex(ctx context.Context, key string) []*v1alpha1.WorkloadRecord {
	// The cache is readable, because this reconciliation has just read a record from it.
	records, _ := c.env.Records.Cache.ByIndex(ctx, blockIndex, key)
	return records
}

// readBlocks returns the workloads, other than the given one, in which a digest has failed.
func (c *controller) readBlocks(ctx context.Context, key plan.BlockKey, except kube.Ref) []plan.Block {
	var blocks []plan.Block
	for _, stored := range c.recordsByIndex(ctx, key.String()) {
		if ref, _ := record.WorkloadOf(stored); ref != except {
			blocks = append(blocks, plan.Block{Workload: ref, Source: stored.UID, Since: plan.BlocksIn(stored)[key]})
		}
	}
	slices.SortFunc(blocks, func(a, b plan.Block) int { return cmp.Or(a.Since.Compare(b.Since), cmp.Compare(a.Source, b.Source)) })
	return blocks
}

// enqueueForBlocks queues all workloads of a policy when one of them starts or stops blocking a digest.
func (c *controller) enqueueForBlocks(before, after *v1alpha1.WorkloadRecord) {
	had, has := plan.BlocksIn(before), plan.BlocksIn(after)
	if maps.Equal(had, has) {
		return
	}
	for _, key := range slices.AppendSeq(slices.Collect(maps.Keys(had)), maps.Keys(has)) {
		if namespace, name, found := strings.Cut(key.Policy, "/"); found {
			c.engine.EnqueueAllTargets(types.NamespacedName{Namespace: namespace, Name: name})
		}
	}
}
