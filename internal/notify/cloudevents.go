package notify

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/text"
)

const (
	// cloudEventType is the content type of CloudEvents' structured mode, in which the attributes are in the body.
	cloudEventType = "application/cloudevents+json; charset=utf-8"
	// maxEventTargets keeps an event under the 64 KB that every CloudEvents intermediary must forward.
	maxEventTargets = 20
)

type cloudEvent struct {
	SpecVersion     string    `json:"specversion"`
	ID              string    `json:"id"`
	Source          string    `json:"source"`
	Type            string    `json:"type"`
	Subject         string    `json:"subject"`
	Time            time.Time `json:"time"`
	DataContentType string    `json:"datacontenttype"`
	Data            eventData `json:"data"`
}

type eventData struct {
	Kind     string                 `json:"kind"`
	Policy   string                 `json:"policy"`
	Action   string                 `json:"action"`
	Result   v1alpha1.Result        `json:"result"`
	Severity v1alpha1.Severity      `json:"severity"`
	Builds   []v1alpha1.BuildChange `json:"builds,omitempty"`
	Command  string                 `json:"command"`
	// Count is the number of targets, of which Targets lists the first.
	Count   int           `json:"count"`
	Targets []eventTarget `json:"targets"`
}

type eventTarget struct {
	Kind      string         `json:"kind"`
	Namespace string         `json:"namespace,omitempty"`
	Name      string         `json:"name"`
	Cause     v1alpha1.Cause `json:"cause,omitempty"`
	Message   string         `json:"message"`
}

// newCloudEvent gives a message the same id each time, so that a receiver can drop one that comes twice.
func newCloudEvent(p Policy, m message) cloudEvent {
	first, id := m[0], sha256.New()
	data := eventData{
		Kind: p.Kind, Policy: p.Key.String(), Action: first.Action, Result: first.Result, Severity: first.severity(), Builds: first.Builds,
		Command: first.command(), Count: len(m),
	}
	for n, i := range m {
		id.Write([]byte(i.id()))
		if target := i.target(); n < maxEventTargets {
			data.Targets = append(data.Targets, eventTarget{
				Kind: text.Name(target.Kind), Namespace: target.Namespace, Name: text.Name(target.Name), Cause: i.Cause, Message: i.description(),
			})
		}
	}
	return cloudEvent{
		SpecVersion: "1.0", ID: hex.EncodeToString(id.Sum(nil)[:16]), Source: "/" + v1alpha1.GroupVersion.Group + "/" + p.Kind + "/" + p.Key.String(),
		Type:    text.Name(strings.ToLower("dev.shipkeeper." + first.Action + "." + string(first.Result))),
		Subject: text.Name(first.target().String()), Time: first.at().UTC(), DataContentType: "application/json", Data: data,
	}
}
