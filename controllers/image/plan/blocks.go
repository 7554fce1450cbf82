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
	add := func(build string, hold *v1alpha1.ImageHold) {
		if hold == nil || hold.BlocksFor == "" {
			return
		}
		if blocked, err := imageinfo.ParseImage(build); err == nil {
			blocks[BlockKey{hold.BlocksFor, blocked.Repository(), blocked.Digest}] = hold.Since.Time
		}
	}
	for _, saved := range stored.Spec.Images.Images {
		add(saved.Target, saved.Hold)
		if saved.SetAside != nil {
			add(saved.SetAside.Build, &saved.SetAside.Hold)
		}
	}
	if len(blocks) > 0 && CheckRecord(stored.Spec.Images) != nil {
		return nil
	}
	return blocks
}
