package admission

import "time"

// serviceLag is how long a ready replica may take to pass its probe and join the webhook's Service.
const serviceLag = 15 * time.Second

// WarmupDeadline returns the time until which the API server may be unable to reach the pod webhook. It returns the
// zero time once the webhook has been called or that time has passed, and if the install has no webhook.
//
// A single replica becomes the leader before it has joined the Service. A pod that it replaced in that time would be
// created without its pinned image or its node exclusions.
func (h *Hooks) WarmupDeadline(now time.Time) time.Time {
	if readyAt := h.readyAt.Load(); h.served && !h.Pods.called.Load() && now.Before(readyAt.Add(serviceLag)) {
		return readyAt.Add(serviceLag)
	}
	return time.Time{}
}
