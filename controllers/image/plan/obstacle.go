package plan

import (
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
)

// This file decides when a delivery that was taken back through no fault of its image is tried again.

const (
	// maxBlindRetries is how often it is tried again without the obstacle having been seen to go.
	maxBlindRetries = 3
	// maxRetries ends the retries even then, so that an obstacle that comes and goes cannot roll a workload for ever.
	maxRetries = 10
)

// noteObstacle counts a failure that was not the image's, and says when the image is tried again.
func (img *followedImage) noteObstacle(v *verdict) (whenAgain string) {
	failures := min(ptr.Deref(img.saved.Obstacle, v1alpha1.Obstacle{}).Failures, maxRetries) + 1
	obstacle := &v1alpha1.Obstacle{Failures: failures, Config: v.Config, Seen: v.Config != nil || v.Cause == v1alpha1.CauseSharedOutage}
	if v.Cause == v1alpha1.CauseBadNode {
		obstacle.Node = v.pod.Spec.NodeName
	}
	img.saved.Obstacle, img.state.obstacleCheckAt = obstacle, time.Time{}
	switch {
	case failures > maxRetries:
		return "It is not tried again " + untilTagMoves
	case failures > maxBlindRetries:
		return "It is tried again when the obstacle is seen to go, or " + v1alpha1.RetryAnnotation + " is set"
	}
	return "It is tried again later"
}

// reviewObstacles releases the holds whose obstacle has gone, or whose wait is over.
func reviewObstacles(d *draft) {
	due := !d.now.Before(d.state.obstacleCheckAt)
	for _, img := range d.images {
		if img.saved.Obstacle != nil && img.hasHold(v1alpha1.StateRolledBack) && img.saved.Obstacle.Failures <= maxRetries && d.entry.Acts() {
			img.reviewObstacle(due)
		}
	}
}

func (img *followedImage) reviewObstacle(checkDue bool) {
	hold, obstacle := img.saved.Hold, img.saved.Obstacle
	present, known := img.obstaclePresent(checkDue)
	obstacle.Seen = obstacle.Seen || present
	if checkDue {
		img.state.obstacleCheckAt = img.now.Add(diagnosis.RecheckAfter(img.now.Sub(hold.Since.Time)))
	}
	img.requeueBy(img.state.obstacleCheckAt)

	// These obstacles are seen for certain, so there is no use in trying while they last. The others are estimated.
	certain := obstacle.Seen && slices.Contains([]v1alpha1.Cause{v1alpha1.CauseMissingConfig, v1alpha1.CauseCannotPull, v1alpha1.CauseSharedOutage}, hold.Cause)
	retryAt := hold.Since.Add(img.rules.timeout << min(max(obstacle.Failures-1, 0), maxBlindRetries))
	switch {
	case img.record.Rollout != nil:
		// The rollback ends first.
	case known && !present && obstacle.Seen:
		img.releaseHold()
	case certain || obstacle.Failures > maxBlindRetries:
	case img.now.Before(retryAt):
		img.requeueBy(retryAt)
	default:
		img.releaseHold()
	}
}

// obstaclePresent looks for the obstacle. It makes a query only if checkDue.
func (img *followedImage) obstaclePresent(checkDue bool) (present, known bool) {
	hold, obstacle := img.saved.Hold, img.saved.Obstacle
	var query Query
	switch {
	case hold.Cause == v1alpha1.CauseCannotPull:
		return img.err != nil, !img.answer.Pending
	case hold.Cause == v1alpha1.CauseSharedOutage:
		return img.outage.Active(), !img.outage.Unknown
	case hold.Cause == v1alpha1.CauseNoRoom:
		query = NoRoomQuery{}
	case hold.Cause == v1alpha1.CauseBadNode:
		query = NodeInUseQuery{Node: obstacle.Node}
	case obstacle.Config == nil:
	case hold.Cause == v1alpha1.CauseMissingConfig:
		query = ConfigQuery{Object: *obstacle.Config}
	case hold.Cause == v1alpha1.CauseConfigChanged:
		query = ConfigQuery{Object: *obstacle.Config, WrittenAfter: hold.Since.Time}
	}
	if query == nil || !checkDue {
		return false, false
	}
	answer := img.queries.ask(query)
	return answer.Yes && answer.Known, answer.Known
}
