package plan

import (
	"time"

	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/kube"
)

// BlockKey names a digest that a policy's workloads must not get. Policy is written namespace/name.
type BlockKey struct {
	Policy, Repository, Digest string
}

func (k BlockKey) String() string { return k.Policy + " " + k.Repository + "@" + k.Digest }

// Block is the failure of a digest in another workload.
type Block struct {
	Workload kube.Ref
	// Source is the UID of that workload's record.
	Source types.UID
	Since  time.Time
}

// where names the workload only to readers in its own namespace.
func (b Block) where(readerNamespace string) string {
	if b.Workload.Namespace != readerNamespace {
		return "a workload of another namespace"
	}
	return b.Workload.String()
}

// BlocksIn returns what a record blocks for other workloads, and since when. A nil or damaged record blocks nothing.
func BlocksIn(stored *v1alpha1.WorkloadRecord) map[BlockKey]time.Time {
	if stored == nil || stored.Spec.Images == nil {
		return nil
	}
	blocks := map[BlockKey]time.Time{}
	for _, saved := range stored.Spec.Images.Images {
		if saved.Hold == nil || saved.Hold.BlocksFor == "" {
			continue
		}
		if target, err := imageinfo.ParseImage(saved.Target); err == nil {
			blocks[BlockKey{saved.Hold.BlocksFor, target.Repository(), target.Digest}] = saved.Hold.Since.Time
		}
	}
	if len(blocks) > 0 && CheckRecord(stored.Spec.Images) != nil {
		return nil
	}
	return blocks
}
