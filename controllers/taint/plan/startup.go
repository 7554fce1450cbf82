package plan

import (
	"slices"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// labelGracePeriod is how long a new node has to get the labels that make a DaemonSet target it.
const labelGracePeriod = 5 * time.Minute

// decideStartup decides for a Startup policy. It adds the taints without waiting for a trigger's delay, because pods
// would be scheduled onto the node in the meantime.
func (d *desiredTaints) decideStartup(e *evaluation) {
	hasTaint := slices.ContainsFunc(d.rules.taints, func(t v1alpha1.Taint) bool { return idOf(t).on(e.Node) != nil })
	switch {
	case d.ownsOrAdoptsTaint(e):
		results := evaluateTriggers(e, d.Policy)
		d.keepUntilHealthy(results, e.Now)
		if !d.wanted && !d.gatePassed && results.allAbsent() {
			d.keepDuringLabelGracePeriod(e)
		}
		d.gatePassed = d.gatePassed || !d.wanted
	case d.gatePassed:
		d.why = "this node has passed the gate"
	case !hasTaint && !e.atAdmission && e.Node.CreationTimestamp.Time.Before(d.ChangedAt):
		d.why = "this node joined before the policy, so it is not gated"
	default:
		results := evaluateTriggers(e, d.Policy)
		d.wanted = d.explainMatch(results)
		// A node does not pass while no trigger has any data, because a label or a first report may be moments away.
		d.gatePassed = !d.wanted && !d.explainUnknown(results) && !results.allAbsent()
	}
}

// keepDuringLabelGracePeriod keeps the taints for a while on a new node that none of the policy's DaemonSets targets.
func (d *desiredTaints) keepDuringLabelGracePeriod(e *evaluation) {
	joined := e.Node.CreationTimestamp.Time
	if e.atAdmission {
		joined = e.Now
	}
	if until := joined.Add(labelGracePeriod); until.After(e.Now) {
		d.wanted, d.keepOnly, d.changesAt = true, true, until
		d.why += " yet; the gate opens if that is still so five minutes after the node joined"
	}
}
