package record

import (
	"maps"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
)

// Migrating is NewStore for a release with the format current. It is exported for the specs that need an API server.
func Migrating(cluster *kubeclient.Cluster, current int32, steps map[int32]func(*v1alpha1.WorkloadRecordSpec) error) *Store {
	f := formats{current: current, steps: map[int32]migration{}}
	for from, step := range steps {
		f.steps[from] = step
	}
	return newStore(cluster, f)
}

var _ = It("has a migration from each format before RecordFormat, and no other", func() {
	var older []int32
	for format := range int32(v1alpha1.RecordFormat - 1) {
		older = append(older, format+1)
	}
	Expect(slices.Sorted(maps.Keys(migrations))).To(HaveExactElements(older))
})
