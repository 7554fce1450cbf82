package secretsync

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
)

// The reasons of Events.
const (
	ReasonRefreshRequested = "SecretRefreshRequested"
	ReasonRefreshed        = "SecretRefreshed"
	ReasonRefreshTimedOut  = "SecretRefreshTimedOut"
	ReasonDeleted          = "SecretDeleted"
	ReasonRecreated        = "SecretRecreated"
	ReasonRestored         = "SecretRestored"
	ReasonNotRecreated     = "SecretNotRecreated"
	ReasonRenewalFailed    = "SecretRenewalFailed"
)

const (
	// maxMessage leaves room for a Secret's name within an Event's 1024 bytes.
	maxMessage = 700
	// maxSummarized is how many Secrets a summary names.
	maxSummarized = 3
)

func (p *renewalStep) addEvent(reason, message string) {
	p.events = append(p.events, action.Event{Reason: reason, Message: message})
}

// finish ends a Secret's renewal. The message completes a sentence that begins with the Secret's name.
func (p *renewalStep) finish(item *v1alpha1.SecretProgress, message string) {
	p.setPhase(item, v1alpha1.SecretDone, "")
	item.Message = shorten(message)
}

func (p *renewalStep) succeed(item *v1alpha1.SecretProgress, reason, message string) {
	p.finish(item, message)
	p.addEvent(reason, describe(*item))
}

func (p *renewalStep) fail(item *v1alpha1.SecretProgress, reason, message string) {
	p.finish(item, message)
	p.events = append(p.events, action.Event{Warning: true, Reason: reason, Message: describe(*item)})
}

func (p *renewalStep) refuse(item *v1alpha1.SecretProgress, why string) {
	p.fail(item, ReasonNotRecreated, "not recreated: "+why)
}

var phaseMessages = map[v1alpha1.SecretPhase]string{
	v1alpha1.SecretRefresh:    "is to be refreshed",
	v1alpha1.SecretRefreshing: "awaits its provider's sync",
	v1alpha1.SecretRecreate:   "is to be deleted and written again",
	v1alpha1.SecretRecreating: "is waiting to be written again",
}

func describe(item v1alpha1.SecretProgress) string {
	if unfinished(item) {
		return "Secret " + item.Name + " " + phaseMessages[item.Phase]
	}
	return "Secret " + item.Name + " " + item.Message
}

// summary names the unfinished Secrets first, and those that were left alone last.
func summary(state *v1alpha1.SecretRecord) string {
	if len(state.Secrets) == 0 {
		return "the pod uses no Secret"
	}
	var open, ended, untouched []string
	for _, item := range state.Secrets {
		switch {
		case unfinished(item):
			open = append(open, describe(item))
		case strings.HasPrefix(item.Message, "left alone"):
			untouched = append(untouched, describe(item))
		default:
			ended = append(ended, describe(item))
		}
	}
	parts := slices.Concat(open, ended, untouched)
	if more := len(parts) - maxSummarized; more > 0 {
		parts = append(parts[:maxSummarized], fmt.Sprintf("and %d more", more))
	}
	return shorten(strings.Join(parts, "; "))
}

func shorten(message string) string {
	if len(message) <= maxMessage {
		return message
	}
	return strings.ToValidUTF8(message[:maxMessage], "") + "..."
}

var uuidPattern = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

// withoutUIDs removes UIDs from an error. A failed precondition quotes the Secret's UID, which is the key of its digest.
func withoutUIDs(err error) string { return uuidPattern.ReplaceAllString(err.Error(), "<uid>") }
