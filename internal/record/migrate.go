package record

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// A migration takes a spec from one format to the next. It need not set Format. It must depend on nothing but the
// spec, as it runs at every read until the record is saved. An error marks the record as damaged.
//
// The fields of an older format stay in the Go types, as the API server would drop what the CRD does not name.
type migration func(*v1alpha1.WorkloadRecordSpec) error

// migrations holds the step from each older format, by that format. Raising v1alpha1.RecordFormat needs one more.
var migrations = map[int32]migration{}

// formats holds the format that a Store reads and writes, and the migrations from the older ones.
type formats struct {
	current int32
	steps   map[int32]migration
}

// migratedMark is an annotation on a cached record that is stored in an older format. The API server refuses
// such a key, so no stored record can have it.
const migratedMark = "migrated in memory"

// prepare migrates a record as it enters the cache, so that indexes and listeners see the current format too. A record that
// is newer, or that cannot be migrated, is left as it is.
func (f formats) prepare(stored *v1alpha1.WorkloadRecord) {
	stored.ManagedFields = nil
	// Decoding leaves spare room in every slice, and a copy does not.
	stored.Spec = *stored.Spec.DeepCopy()
	if stored.Spec.Format >= f.current {
		return
	}
	spec := stored.Spec.DeepCopy()
	for format := spec.Format; format < f.current; format++ {
		if step := f.steps[format]; step == nil || step(spec) != nil {
			return
		}
		spec.Format = format + 1
	}
	stored.Spec = *spec
	metav1.SetMetaDataAnnotation(&stored.ObjectMeta, migratedMark, "")
}

func migrated(stored *v1alpha1.WorkloadRecord) bool {
	return metav1.HasAnnotation(stored.ObjectMeta, migratedMark)
}
