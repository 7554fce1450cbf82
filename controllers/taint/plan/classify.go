package plan

import (
	"slices"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
)

// NodeClass says how a node counts towards the caps. It has one byte of flags for each policy, and a last byte for the
// claims of all policies together. It is a string so that it can be the key of a map.
type NodeClass string

const (
	flagSelected = 1 << iota
	// flagWantsOrOwns is set if the policy wants its taints on the node, or still owns one there.
	flagWantsOrOwns
	flagWantsNoExecute
	flagOwnsNoExecute
)

// Classification is the result of Classify.
type Classification struct {
	Class NodeClass
	// ChangesAt is when time alone changes the class. It is zero if it never does.
	ChangesAt time.Time
	// State is the node's next state. Classify starts the triggers' delays, just as Decide does.
	State State
}

// Classify says how a stored node counts towards the caps. reserved is the record that a write in progress will store, if
// any. That write may still fail, so the node counts with both its current and its reserved taints.
func Classify(in Input, reserved Record) Classification {
	return classify(&evaluation{Input: in}, reserved)
}

// ClassifyAtAdmission says how a node that is being created counts towards the caps.
func ClassifyAtAdmission(in Input) NodeClass {
	return classify(&evaluation{Input: in, atAdmission: true}, nil).Class
}

func classify(e *evaluation, reserved Record) Classification {
	if e.RecordError != nil {
		e.Record = possibleClaims(e.Input)
	}
	var changesAt time.Time
	flags := make([]byte, len(e.Policies)+1)
	for i, p := range e.Policies {
		if p.HasCaps() {
			d := desiredBy(e, p)
			d.claim.Taints = slices.Concat(d.claim.Taints, reserved.ClaimOf(p.UID).Taints)
			flags[i], changesAt = flagsOf(d), deadline.Earliest(changesAt, d.changesAt)
		}
	}
	if slices.ContainsFunc(slices.Concat(e.Record, reserved), func(c Claim) bool { return hasNoExecute(c.Taints) }) {
		flags[len(e.Policies)] = flagOwnsNoExecute
	}
	return Classification{Class: NodeClass(flags), ChangesAt: changesAt, State: e.State}
}

// possibleClaims replaces an unreadable record. It assumes that each policy owns those of its taints that the node has.
func possibleClaims(in Input) (record Record) {
	missing := func(taint v1alpha1.Taint) bool { return idOf(taint).on(in.Node) == nil }
	for _, p := range in.Policies {
		if p.rules != nil {
			record = append(record, Claim{UID: p.UID, Taints: slices.DeleteFunc(slices.Clone(p.rules.taints), missing)})
		}
	}
	return record
}

func flagsOf(d desiredTaints) (flags byte) {
	if d.selected {
		flags |= flagSelected
	}
	if d.wanted || len(d.claim.Taints) > 0 {
		flags |= flagWantsOrOwns
	}
	if d.wanted && hasNoExecute(d.rules.taints) {
		flags |= flagWantsNoExecute
	}
	if hasNoExecute(d.claim.Taints) {
		flags |= flagOwnsNoExecute
	}
	return flags
}
