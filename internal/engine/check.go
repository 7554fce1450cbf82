package engine

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// checkRequests holds the values of an object's check and retry annotations.
type checkRequests struct {
	check, retry string
}

func requestsOn(object interface{ GetAnnotations() map[string]string }) checkRequests {
	annotations := object.GetAnnotations()
	return checkRequests{check: annotations[v1alpha1.CheckAnnotation], retry: annotations[v1alpha1.RetryAnnotation]}
}

// recentRequest is how long after a request somebody may still be waiting for its answer. An annotation stays on its object, and nothing
// stores whether it was answered, so without this limit every restart would answer them all again.
const recentRequest = 5 * time.Minute

// answers is what this process has answered for one target.
type answers struct {
	// seen is false until the target has been read.
	seen     bool
	requests checkRequests
	// by lists the policies that have answered requests.
	by []types.NamespacedName
}

// due returns the policies that have to answer now, and counts them as having answered. All answer a value that has just changed. A policy
// that first meets the target after the change answers only a recent request.
func (a *answers) due(v targetResult, pending bool) (policies []types.NamespacedName) {
	if v.target == nil || pending && a.seen {
		return nil
	}
	requests := requestsOn(v.target)
	changed := a.seen && a.requests != requests
	if changed {
		a.by = nil
	}
	a.seen, a.requests = true, requests
	if pending || requests == (checkRequests{}) || !changed && v.now.Sub(kube.RequestedAt(v.target)) > recentRequest {
		return nil
	}
	for _, key := range slices.SortedFunc(maps.Keys(v.outcomes), compareKeys) {
		if v.outcomes[key].State != "" && !slices.Contains(a.by, key) {
			policies = append(policies, key)
		}
	}
	a.by = append(a.by, policies...)
	return policies
}

// answerCheck records an Event with the outcome of each of the policies, for whoever set a check or retry annotation on the target.
func (e *Engine[P, R, T]) answerCheck(target Target[P, R, T], result policy.TargetResult, policies []types.NamespacedName) {
	for _, key := range policies {
		requests, outcome := requestsOn(target.Object), result.Outcomes[key]
		message := e.kind + " " + key.String() + ": " + string(outcome.State)
		if outcome.Message != "" {
			message += ": " + outcome.Message
		}
		// A struct of strings always encodes.
		typed, _ := json.Marshal(v1alpha1.CheckResult{
			Kind: e.kind, Namespace: key.Namespace, Name: key.Name, State: outcome.State, Message: text.Message(outcome.Message),
		})
		e.env.Events.Add(target.Object.GetNamespace(), target.Object, action.Event{Reason: v1alpha1.ReasonChecked, Message: message},
			map[string]string{
				v1alpha1.CheckAnnotation: requests.check, v1alpha1.RetryAnnotation: requests.retry, v1alpha1.CheckResultAnnotation: string(typed),
			})
	}
}
