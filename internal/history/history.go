// Package history turns the Events of actions into the entries of a target's history. It is pure, and never changes a history in place.
package history

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// These limits are also those of the CRD.
const (
	maxEntries  = 20
	maxMessages = 4
	maxBuilds   = 4
	maxText     = 512
)

// Add returns the history after the Events of an action that cannot fail once it is stored.
func Add(entries v1alpha1.History, a action.Action, now time.Time) v1alpha1.History {
	return edit(entries, a, now, (*editor).addEvent)
}

// BeforeChange adds the steps of an action whose change is about to be sent, with the result Unknown.
func BeforeChange(entries v1alpha1.History, a action.Action, now time.Time) v1alpha1.History {
	return edit(entries, a, now, func(e *editor, event action.Event) {
		for _, step := range event.Steps {
			if e.earlierTry(step, event) == nil {
				step.Result = v1alpha1.ResultUnknown
				e.addStep(step, event)
			}
		}
	})
}

// AfterChange gives the entries of BeforeChange their result, and adds the action's other Events if the change was made.
func AfterChange(entries v1alpha1.History, a action.Action, result action.Result, now time.Time) v1alpha1.History {
	return edit(entries, a, now, func(e *editor, event action.Event) {
		if len(event.Steps) == 0 && result.Status == action.Done {
			e.addEvent(event)
		}
		for _, step := range event.Steps {
			switch entry := e.earlierTry(step, event); {
			case entry == nil:
			case result.Status == action.Done:
				entry.Messages = entry.Messages[:1]
				e.finish(entry, step)
			case entry.Result == v1alpha1.ResultUnknown:
				addMessage(entry, "That was not done: "+whyNotDone(result))
				e.finish(entry, action.Step{Result: v1alpha1.ResultFailed, Warning: result.Status != action.Gone})
			}
		}
	})
}

func whyNotDone(result action.Result) string {
	switch result.Status {
	case action.Refused:
		return result.Refusal.Err.Error()
	case action.NoEffect:
		return "a webhook undid the change"
	}
	return "the pod was already gone"
}

// Interrupt ends the entries of a kind that are in progress. It is for a target on which that kind has nothing under way.
func Interrupt(entries v1alpha1.History, by action.Policy, now time.Time) v1alpha1.History {
	e := &editor{entries: entries, by: by, now: now}
	if e.inProgress() != nil {
		e.entries = entries.DeepCopy()
		e.interrupt("It ended before it had a result")
	}
	return e.entries
}

// Notice returns an entry about a policy as a whole, of which all its receivers are to be told.
func Notice(by action.Policy, event action.Event, cause v1alpha1.Cause, now time.Time) *v1alpha1.HistoryEntry {
	e := &editor{by: by, now: now}
	e.addStep(action.Step{Action: event.Reason, Result: v1alpha1.ResultNoticed, Cause: cause, Warning: true}, event)
	return &e.entries[0]
}

// editor changes its own copy of a history.
type editor struct {
	entries v1alpha1.History
	by      action.Policy
	now     time.Time
}

func edit(entries v1alpha1.History, a action.Action, now time.Time, apply func(*editor, action.Event)) v1alpha1.History {
	if len(a.Events) == 0 {
		return entries
	}
	e := &editor{entries: entries.DeepCopy(), now: now}
	for _, event := range a.Events {
		e.by = ptr.Deref(event.Policy, a.Policy)
		apply(e, event)
	}
	return e.entries[max(0, len(e.entries)-maxEntries):]
}

func (e *editor) addEvent(event action.Event) {
	switch open := e.inProgress(); {
	case len(event.Steps) > 0:
		for _, step := range event.Steps {
			e.addStep(step, event)
		}
	case open != nil && !event.Warning:
		addMessage(open, event.Message)
	default:
		e.addStep(action.Step{Action: event.Reason, Result: v1alpha1.ResultNoticed, Warning: event.Warning}, event)
	}
}

func (e *editor) addStep(step action.Step, event action.Event) {
	if step.Result == v1alpha1.ResultInProgress {
		e.interrupt("A newer action took its place")
	}
	if step.Replaces {
		e.entries = slices.DeleteFunc(e.entries, func(entry v1alpha1.HistoryEntry) bool {
			return entry.Kind == e.by.Kind && entry.Action == step.Action && len(entry.Unsent)+len(entry.Firing) == 0
		})
	}
	builds := storedBuilds(step.Builds)
	entry := e.last(func(entry *v1alpha1.HistoryEntry) bool { return entry.Action == step.Action })
	// A delivery can have a second result, as when its build begins to crash later.
	if !step.Ends || entry == nil || !isOpen(entry) && (len(builds) == 0 || !slices.EqualFunc(builds, entry.Builds, sameTarget)) {
		entry = e.newEntry(step.Action, builds)
	}
	addMessage(entry, cmp.Or(step.Message, event.Message))
	e.finish(entry, step)
}

func (e *editor) newEntry(name string, builds []v1alpha1.BuildChange) *v1alpha1.HistoryEntry {
	began := e.now.Truncate(time.Microsecond)
	if n := len(e.entries); n > 0 && !began.After(e.entries[n-1].Time.Time) {
		began = e.entries[n-1].Time.Add(time.Microsecond)
	}
	e.entries = append(e.entries, v1alpha1.HistoryEntry{Time: metav1.NewMicroTime(began), Kind: e.by.Kind, Action: name, Builds: builds})
	return &e.entries[len(e.entries)-1]
}

// finish gives an entry a step's result. It marks the entry for the receivers that are to be told. A warning is marked from its
// beginning, so that they also hear of a rollback that never ends.
func (e *editor) finish(entry *v1alpha1.HistoryEntry, step action.Step) {
	isNew := entry.Result == ""
	entry.Result, entry.Cause, entry.Warning, entry.Unsent = step.Result, cmp.Or(step.Cause, entry.Cause), step.Warning, nil
	if e.by.Key.Name != "" {
		entry.Policy = e.by.Key.String()
	}
	if !isNew && !isOpen(entry) {
		entry.Ended = new(metav1.NewMicroTime(e.now.Truncate(time.Microsecond)))
	}
	if e.by.Object == nil || step.Quiet || isOpen(entry) && !entry.Warning {
		return
	}
	for _, receiver := range e.by.Object.CommonSpec().Receivers() {
		if entry.Warning || receiver.Severity == v1alpha1.SeverityInfo {
			entry.Unsent = append(entry.Unsent, receiver.SecretName)
		}
	}
}

func (e *editor) interrupt(why string) {
	for entry := e.inProgress(); entry != nil; entry = e.inProgress() {
		addMessage(entry, why)
		e.finish(entry, action.Step{Result: v1alpha1.ResultInterrupted, Warning: entry.Warning, Quiet: !entry.Warning})
	}
}

func (e *editor) inProgress() *v1alpha1.HistoryEntry {
	return e.last(func(entry *v1alpha1.HistoryEntry) bool { return entry.Result == v1alpha1.ResultInProgress })
}

// earlierTry returns the entry of a change that has been sent before, and is not known to have been made. A change that is refused
// again and again thus has one entry.
func (e *editor) earlierTry(step action.Step, event action.Event) *v1alpha1.HistoryEntry {
	message := storedText(cmp.Or(step.Message, event.Message))
	entry := e.last(func(entry *v1alpha1.HistoryEntry) bool {
		return entry.Action == step.Action && len(entry.Messages) > 0 && entry.Messages[0] == message
	})
	if entry == nil || entry.Result != v1alpha1.ResultUnknown && entry.Result != v1alpha1.ResultFailed {
		return nil
	}
	return entry
}

// last returns the kind's newest entry that matches, or nil.
func (e *editor) last(matches func(*v1alpha1.HistoryEntry) bool) *v1alpha1.HistoryEntry {
	for i := range slices.Backward(e.entries) {
		if entry := &e.entries[i]; entry.Kind == e.by.Kind && matches(entry) {
			return entry
		}
	}
	return nil
}

func isOpen(entry *v1alpha1.HistoryEntry) bool {
	return entry.Result == v1alpha1.ResultInProgress || entry.Result == v1alpha1.ResultUnknown
}

func sameTarget(a, b v1alpha1.BuildChange) bool { return a.To == b.To }

// addMessage keeps the first message, which says why the action began, and the last ones.
func addMessage(entry *v1alpha1.HistoryEntry, message string) {
	if message = storedText(message); slices.Contains(entry.Messages, message) {
		return
	}
	if entry.Messages = append(entry.Messages, message); len(entry.Messages) > maxMessages {
		entry.Messages = slices.Delete(entry.Messages, 1, 1+len(entry.Messages)-maxMessages)
	}
}

func storedText(message string) string { return text.Shorten(text.Message(message), maxText) }

func storedBuilds(builds []v1alpha1.BuildChange) (stored []v1alpha1.BuildChange) {
	for _, change := range builds[:min(len(builds), maxBuilds)] {
		stored = append(stored, v1alpha1.BuildChange{From: storedText(change.From), To: storedText(change.To)})
	}
	return stored
}

// ResultTime is when an entry got its result.
func ResultTime(entry *v1alpha1.HistoryEntry) time.Time {
	return ptr.Deref(entry.Ended, entry.Time).Time
}
