package v1alpha1

// A freeze is a ConfigMap with the name FreezeName. In the operator's namespace or an admin namespace it freezes the whole cluster.
// Anywhere else it freezes that namespace. All its keys are optional.
const (
	FreezeName = "shipkeeper-freeze"
	// FreezeReasonKey says why.
	FreezeReasonKey = "reason"
	// FreezeByKey says who.
	FreezeByKey = "by"
	// FreezeUntilKey is when the freeze ends by itself, as an RFC 3339 time.
	FreezeUntilKey = "until"
)

// ConditionFrozen is true while a freeze keeps a policy from starting anything disruptive.
const ConditionFrozen = "Frozen"

// The reasons of the Frozen condition when it is true.
const (
	ReasonClusterFrozen   = "ClusterFrozen"
	ReasonNamespaceFrozen = "NamespaceFrozen"
	// ReasonFreezeUnknown means that the operator cannot read whether there is a freeze. It then acts as if there were one.
	ReasonFreezeUnknown = "FreezeUnknown"
)
