package notify

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/history"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/text"
)

const (
	// gatherTime is how long a message waits for the same thing to happen to another target, and longestGather how long it does so in all.
	gatherTime    = 3 * time.Second
	longestGather = 30 * time.Second
	// longestWaitForBuild is how long a message about a build waits for the policy's other rollouts of that build to end.
	longestWaitForBuild = 5 * time.Minute
)

// item is one entry of one target's history.
type item struct {
	history *History
	*v1alpha1.HistoryEntry
}

// itemsOf returns a policy's entries, the oldest result first.
func itemsOf(p Policy, histories []History) (items []item) {
	for i := range histories {
		for j := range histories[i].Entries {
			if entry := &histories[i].Entries[j]; entry.Kind == p.Kind && entry.Policy == p.Key.String() {
				items = append(items, item{&histories[i], entry})
			}
		}
	}
	slices.SortFunc(items, func(a, b item) int { return cmp.Or(a.at().Compare(b.at()), a.target().Compare(b.target())) })
	return items
}

func (i item) target() kube.Ref { return i.history.Target }
func (i item) at() time.Time    { return history.ResultTime(i.HistoryEntry) }

// id is the same at every try, and differs for a second result of the same action.
func (i item) id() string {
	return fmt.Sprint(i.target(), i.Time.UnixMicro(), i.at().UnixMicro())
}

// digests identifies the builds that were delivered, or taken back. It is "" for an action that changes no image.
func (i item) digests() (all string) {
	for _, change := range i.Builds {
		build := change.To
		if i.Action == v1alpha1.ActionRollBackImage {
			build = change.From
		}
		_, digest, _ := strings.Cut(build, "@")
		all += digest
	}
	return all
}

func (i item) severity() v1alpha1.Severity {
	if i.Warning {
		return v1alpha1.SeverityWarning
	}
	return v1alpha1.SeverityInfo
}

// headline gives the form "RollBackImage Succeeded, cause Crashing".
func (i item) headline() string {
	line := i.Action
	if i.Result != v1alpha1.ResultNoticed {
		line += " " + string(i.Result)
	}
	if i.Cause != "" && string(i.Cause) != i.Action {
		line += ", cause " + string(i.Cause)
	}
	return text.Name(line)
}

func (i item) description() string {
	return text.Message(strings.Join(i.Messages, ". "))
}

var plainWord = regexp.MustCompile(`^[a-z0-9][a-z0-9./-]*$`)

// command is what to run next. An owner reference may hold any text, so a name that a shell would interpret is left out.
func (i item) command() string {
	target := i.target()
	object := strings.ToLower(target.Kind) + "/" + target.Name
	switch {
	case target.Group == v1alpha1.GroupVersion.Group:
		return "kubectl shipkeeper status -n " + target.Namespace
	case target.Namespace == "":
		return "kubectl shipkeeper why " + object
	case !plainWord.MatchString(object):
		return "kubectl shipkeeper history -n " + target.Namespace
	}
	return "kubectl shipkeeper why " + object + " -n " + target.Namespace
}

// message is one action with one result, on one or more targets.
type message []item

// gather puts the items that tell the same thing into one message, and returns the messages that wait for no more of them.
// all holds the policy's entries, those in progress included.
func gather(unsent, all []item, now time.Time) (due []message) {
	type subject struct {
		action, digests string
		result          v1alpha1.Result
		cause           v1alpha1.Cause
	}
	var order []subject
	messages := map[subject]message{}
	for _, i := range unsent {
		about := subject{action: i.Action, result: i.Result, digests: i.digests()}
		if about.digests == "" {
			about.cause = i.Cause
		}
		if messages[about] = append(messages[about], i); len(messages[about]) == 1 {
			order = append(order, about)
		}
	}
	for _, about := range order {
		m := messages[about]
		age, longest := now.Sub(m[0].at()).Abs(), longestGather
		mayGrow := now.Sub(m[len(m)-1].at()).Abs() < gatherTime
		if about.digests != "" {
			longest = longestWaitForBuild
			mayGrow = mayGrow || slices.ContainsFunc(all, func(i item) bool { return i.Result == v1alpha1.ResultInProgress && i.digests() == about.digests })
		}
		if !mayGrow || age >= longest {
			due = append(due, m)
		}
	}
	return due
}
