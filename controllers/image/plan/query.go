package plan

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

// Query asks for something that is too costly to read for every plan. The types in this file are all the queries.
type Query interface {
	isQuery()
}

// Answer holds the answer to a Query, in the field that the query's type names.
type Answer struct {
	Registry  imageinfo.Answer
	Platforms map[string]imageinfo.Platform
	Blocks    []Block
	Writer    string
	Details   diagnosis.Details
	Events    []diagnosis.Event
	Log       diagnosis.Log
	Upstream  Upstream
	Yes       bool
	// Known is false if a query about an obstacle could not be answered.
	Known bool
}

// TagQuery asks, in Answer.Registry, for the digest of an image's tag. With Order, it asks for the highest tag in that
// order. The answer is Pending until the registry has been checked at NotBefore or later.
type TagQuery struct {
	Image     imageinfo.Image
	Order     imageinfo.TagOrder
	NotBefore time.Time
}

// SimilarTagsQuery asks, in Answer.Registry, for the highest tags under the pattern that imageinfo suggests for the image's tag.
type SimilarTagsQuery struct{ Image imageinfo.Image }

// SignatureQuery asks, in Answer.Registry, whether a digest has a trusted signature. Until it has, the registry is asked again at
// the policy's interval, or at Interval if that is longer.
type SignatureQuery struct {
	Image     imageinfo.Image
	Digest    string
	Trust     *imageinfo.Trust
	Interval  time.Duration
	NotBefore time.Time
}

// UpstreamQuery asks, in Answer.Upstream, about a policy's workloads on one repository.
type UpstreamQuery struct {
	Policy     types.NamespacedName
	Repository string
}

// DigestQuery asks, in Answer.Registry, whether the image's repository still serves a digest.
type DigestQuery struct {
	Image     imageinfo.Image
	Digest    string
	NotBefore time.Time
}

// CompareQuery asks, in Answer.Registry, whether a container's image ID is what a digest stands for on a platform.
type CompareQuery struct {
	Image           imageinfo.Image
	ImageID, Digest string
	Platform        imageinfo.Platform
}

// PlatformsQuery asks, in Answer.Platforms, for the platform of each readable node that has a pod of the workload.
type PlatformsQuery struct{}

// SinglePlatformQuery asks, in Answer.Yes, whether all nodes are known to have the same platform.
type SinglePlatformQuery struct{}

// BlocksQuery asks, in Answer.Blocks, for the other workloads in which a digest has failed, the earliest first.
type BlocksQuery struct{ Key BlockKey }

// RecordQuery asks, in Answer.Yes, whether a WorkloadRecord still exists.
type RecordQuery struct{ UID types.UID }

// WriterQuery asks, in Answer.Writer, for the field manager that last changed the template, if it did so after Since.
type WriterQuery struct{ Since time.Time }

// DetailsQuery asks, in Answer.Details, about a failing pod. Unless Fresh is set, an earlier answer may be reused.
type DetailsQuery struct {
	Pod   *corev1.Pod
	Fresh bool
}

// LogQuery asks, in Answer.Log, for the last lines of a failing container's log.
type LogQuery struct {
	Pod       *corev1.Pod
	Container string
	Lines     int32
}

// EventsQuery asks, in Answer.Events, for the workload's own Events.
type EventsQuery struct{}

// NoRoomQuery asks, in Answer.Yes, whether a quota or the scheduler would refuse one more pod of the workload.
type NoRoomQuery struct{}

// NodeInUseQuery asks, in Answer.Yes, whether a node still exists and is neither cordoned nor tainted.
type NodeInUseQuery struct{ Node string }

// ConfigQuery asks, in Answer.Yes, whether an object or a key is absent, or has not been written after WrittenAfter if that is set.
type ConfigQuery struct {
	Object       v1alpha1.ConfigReference
	WrittenAfter time.Time
}

func (DetailsQuery) isQuery()        {}
func (LogQuery) isQuery()            {}
func (EventsQuery) isQuery()         {}
func (NoRoomQuery) isQuery()         {}
func (NodeInUseQuery) isQuery()      {}
func (ConfigQuery) isQuery()         {}
func (TagQuery) isQuery()            {}
func (SimilarTagsQuery) isQuery()    {}
func (SignatureQuery) isQuery()      {}
func (UpstreamQuery) isQuery()       {}
func (DigestQuery) isQuery()         {}
func (CompareQuery) isQuery()        {}
func (PlatformsQuery) isQuery()      {}
func (SinglePlatformQuery) isQuery() {}
func (BlocksQuery) isQuery()         {}
func (RecordQuery) isQuery()         {}
func (WriterQuery) isQuery()         {}

// queries looks up Input.Answers, and lists the queries that have no answer yet.
type queries struct {
	answers    map[Query]Answer
	unanswered []Query
}

// ask returns a Pending answer for a query that has none. The rest of the plan then rests on a guess, so later queries
// are not listed: they could cause needless requests to a registry. Comparisons are listed together, because there may
// be many, and none depends on another.
func (q *queries) ask(query Query) Answer {
	if answer, found := q.answers[query]; found {
		return answer
	}
	if len(q.unanswered) == 0 || isComparison(query) && isComparison(q.unanswered[0]) && !slices.Contains(q.unanswered, query) {
		q.unanswered = append(q.unanswered, query)
	}
	return Answer{Registry: imageinfo.Answer{Pending: true}}
}

func isComparison(query Query) bool {
	_, is := query.(CompareQuery)
	return is
}
