package engine

import (
	"encoding/json"
	"maps"
	"slices"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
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

// answerCheck records an Event with each policy's outcome, for whoever set a check or retry annotation on the target.
func (e *Engine[P, R, T]) answerCheck(target Target[P, R, T], result policy.TargetResult) {
	requests := requestsOn(target.Object)
	for _, key := range slices.SortedFunc(maps.Keys(result.Outcomes), compareKeys) {
		outcome := result.Outcomes[key]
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
