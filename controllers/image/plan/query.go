package plan

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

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
	Yes       bool
}

// TagQuery asks, in Answer.Registry, for the digest of an image's tag. With Versions, it asks for the highest tag in that
// range. The answer is Pending until the registry has been checked at NotBefore or later.
type TagQuery struct {
	Image     imageinfo.Image
	Versions  *imageinfo.Range
	NotBefore time.Time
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

func (TagQuery) isQuery()            {}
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
