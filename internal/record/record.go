// Package record stores what the operator cannot derive from the cluster. It reads, creates, patches and deletes
// WorkloadRecords, and touches nothing else. Only the action executor saves what a policy has stored.
package record

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// +kubebuilder:rbac:groups=shipkeeper.dev,resources=workloadrecords,verbs=get;list;watch;create;patch;delete

// Store reads and writes WorkloadRecords.
type Store struct {
	// Cache holds the records, whose values have not been validated. Those of an older format have been migrated.
	Cache  *kubeclient.Store[*v1alpha1.WorkloadRecord]
	client client.Client
	format int32
}

// NewStore returns the cluster's one Store.
func NewStore(cluster *kubeclient.Cluster, options ...kubeclient.StoreOption) *Store {
	return newStore(cluster, formats{current: v1alpha1.RecordFormat, steps: migrations}, options...)
}

func newStore(cluster *kubeclient.Cluster, f formats, options ...kubeclient.StoreOption) *Store {
	return &Store{Cache: kubeclient.NewStore(cluster, &v1alpha1.WorkloadRecord{}, f.prepare, options...), client: cluster.Client, format: f.current}
}

// Record is one workload's WorkloadRecord, as it was read. Anyone who can edit the namespace can write it, so trust no value
// in it.
type Record struct {
	// Spec is a copy, which the caller may change. Its sections are nil if nothing is stored.
	Spec v1alpha1.WorkloadRecordSpec

	owner  client.Object
	stored *v1alpha1.WorkloadRecord
}

// UnreadableError says that a record is damaged, or was written by a newer release.
type UnreadableError struct {
	Name   string
	Format int32
	newer  bool
}

func (e *UnreadableError) Error() string {
	if e.newer {
		return fmt.Sprintf("WorkloadRecord %s has format %d, from a newer release: upgrade Shipkeeper, or delete the record to start afresh", e.Name, e.Format)
	}
	return fmt.Sprintf("WorkloadRecord %s is damaged: delete it to start afresh", e.Name)
}

// Name returns the name of a workload's record. The UID in it keeps a recreated workload from inheriting one.
func Name(kind, name string, uid types.UID) string {
	sum := sha256.Sum256([]byte(uid))
	readable := strings.ToLower(kind + "-" + name)
	readable = strings.TrimRight(readable[:min(len(readable), 200)], ".-")
	if len(validation.IsDNS1123Subdomain(readable)) > 0 {
		readable = "workload"
	}
	return readable + "-" + hex.EncodeToString(sum[:5])
}

// WorkloadOf names the workload that a stored record belongs to, if its name and owner agree.
func WorkloadOf(stored *v1alpha1.WorkloadRecord) (kube.Ref, bool) {
	for i := range stored.OwnerReferences {
		if owner := &stored.OwnerReferences[i]; stored.Name == Name(owner.Kind, owner.Name, owner.UID) {
			return workload.OwnerRef(stored.Namespace, owner), true
		}
	}
	return kube.Ref{}, false
}

// Get returns a workload's record from the cache, which has the operator's own writes. It may be empty.
func (s *Store) Get(ctx context.Context, w *workload.Workload) (*Record, error) {
	stored, err := s.Cache.Get(ctx, w.Namespace, Name(w.Kind, w.Name, w.Object.GetUID()))
	return s.open(w, stored, err)
}

// GetLive is Get from the API server, for a replica whose cache may lack the leader's last write.
func (s *Store) GetLive(ctx context.Context, w *workload.Workload) (*Record, error) {
	stored, err := s.Cache.GetLive(ctx, w.Namespace, Name(w.Kind, w.Name, w.Object.GetUID()))
	return s.open(w, stored, err)
}

func (s *Store) open(w *workload.Workload, stored *v1alpha1.WorkloadRecord, err error) (*Record, error) {
	switch {
	case apierrors.IsNotFound(err):
		return &Record{owner: w.Object, Spec: v1alpha1.WorkloadRecordSpec{Format: s.format}}, nil
	case err != nil:
		return nil, err
	case stored.Spec.Format != s.format:
		return nil, &UnreadableError{Name: stored.Name, Format: stored.Spec.Format, newer: stored.Spec.Format > s.format}
	}
	return &Record{owner: w.Object, stored: stored, Spec: *stored.Spec.DeepCopy()}, nil
}

// Save writes the record if its Spec has changed or was migrated, and deletes the record if its Spec is empty. It fails with
// a Conflict if someone else has written the record since it was read, so an action that is saved first is never counted
// twice. Times are stored to the second, and Spec is left as it was passed.
func (s *Store) Save(ctx context.Context, r *Record) error {
	var err error
	switch empty := r.Spec == (v1alpha1.WorkloadRecordSpec{Format: r.Spec.Format}); {
	case r.stored == nil && empty:
	case r.stored == nil:
		err = s.create(ctx, r)
	case empty:
		err = s.delete(ctx, r)
	case migrated(r.stored):
		err = s.replace(ctx, r)
	case !equality.Semantic.DeepEqual(r.Spec, r.stored.Spec):
		err = s.patch(ctx, r)
	}
	if apierrors.IsAlreadyExists(err) || r.stored != nil && apierrors.IsNotFound(err) {
		err = apierrors.NewConflict(schema.GroupResource{Group: v1alpha1.GroupVersion.Group, Resource: "workloadrecords"}, r.owner.GetName(), err)
	}
	if err != nil {
		return fmt.Errorf("saving the WorkloadRecord of %s: %w", r.owner.GetName(), err)
	}
	return nil
}

func (s *Store) create(ctx context.Context, r *Record) error {
	apiVersion, kind := r.owner.GetObjectKind().GroupVersionKind().ToAPIVersionAndKind()
	next := &v1alpha1.WorkloadRecord{
		ObjectMeta: metav1.ObjectMeta{
			Namespace:       r.owner.GetNamespace(),
			Name:            Name(kind, r.owner.GetName(), r.owner.GetUID()),
			OwnerReferences: []metav1.OwnerReference{{APIVersion: apiVersion, Kind: kind, Name: r.owner.GetName(), UID: r.owner.GetUID()}},
		},
		Spec: *r.Spec.DeepCopy(),
	}
	return s.written(r, next, s.client.Create(ctx, next))
}

func (s *Store) patch(ctx context.Context, r *Record) error {
	next := r.stored.DeepCopy()
	next.Spec = *r.Spec.DeepCopy()
	return s.written(r, next, s.client.Patch(ctx, next, client.MergeFromWithOptions(r.stored, client.MergeFromWithOptimisticLock{})))
}

// replace writes the whole spec. A patch cannot be computed, because the cache does not keep the older format.
func (s *Store) replace(ctx context.Context, r *Record) error {
	spec, err := json.Marshal(r.Spec)
	if err != nil {
		return err
	}
	next := &v1alpha1.WorkloadRecord{ObjectMeta: metav1.ObjectMeta{Namespace: r.stored.Namespace, Name: r.stored.Name}}
	return s.written(r, next, s.client.Patch(ctx, next, kubeclient.ReplacePatch(r.stored, "/spec", spec)))
}

func (s *Store) written(r *Record, next *v1alpha1.WorkloadRecord, err error) error {
	if err == nil {
		s.Cache.Assume(next)
		r.stored = next
	}
	return err
}

func (s *Store) delete(ctx context.Context, r *Record) error {
	err := s.client.Delete(ctx, r.stored.DeepCopy(), client.Preconditions{UID: &r.stored.UID, ResourceVersion: &r.stored.ResourceVersion})
	if client.IgnoreNotFound(err) != nil {
		return err
	}
	s.Cache.AssumeDeleted(r.stored)
	r.stored = nil
	return nil
}
