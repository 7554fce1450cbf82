package imageinfo

import "time"

// Answer is the result of asking a registry about an image. If Pending or Err is set, it has no Tag, Digest or Verdict.
type Answer struct {
	// Pending is set until a recent enough check has finished.
	Pending bool
	Err     *Error

	Tag, Digest string
	// Lower lists a few more tags that are higher than the one that was asked about, the highest first.
	Lower []string
	// Version and Revision are the image's OCI labels of those names.
	Version, Revision string
	// Index is set if Digest names a multi-platform index.
	Index   bool
	Verdict Verdict

	// Since is when this process first saw the answer.
	Since time.Time
	// CheckedAt is when the oldest request behind the answer began. A pod that started later may have seen a newer push.
	CheckedAt time.Time
}

// Verdict says whether a container runs the build that a digest names.
type Verdict string

// The verdicts.
const (
	Unknown   Verdict = ""
	Same      Verdict = "Same"
	Different Verdict = "Different"
)

// Platform is a node's operating system and architecture, as in its labels.
type Platform struct{ OS, Architecture string }

func (p Platform) String() string { return p.OS + "/" + p.Architecture }

// Reason says why a check failed, in a form that can be a condition's reason.
type Reason string

// The reasons.
const (
	Unreachable  Reason = "Unreachable"
	Timeout      Reason = "Timeout"
	RateLimited  Reason = "RateLimited"
	Unauthorized Reason = "Unauthorized"
	NotFound     Reason = "NotFound"
	Refused      Reason = "Refused"
	BadResponse  Reason = "BadResponse"
	NoPlatform   Reason = "NoPlatform"
	// Withheld means that the registry has the image but lets nobody pull it, as Harbor does with a vulnerable one.
	Withheld Reason = "Withheld"
	// Unverified means that no signature of the image verifies.
	Unverified Reason = "Unverified"
)

// Error is a failed check. Message goes into a tenant's status, so it stays the same while the cause does. It never
// quotes the server, because a tenant chooses the server.
type Error struct {
	Reason  Reason
	Message string
}

func (e *Error) Error() string { return e.Message }

// Unpullable reports whether the registry has said that it will not serve the image. It is false for nil, and for an
// outage or a denied login, which say nothing about the image.
func (e *Error) Unpullable() bool { return e != nil && (e.Reason == NotFound || e.Reason == Withheld) }
