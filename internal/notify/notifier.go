// Package notify tells a policy's receivers what the policy did. It reads their Secrets, and posts to the URLs in them.
//
// It has no queue of its own. An entry of a history names the receivers that are still to be told, and this package removes a name once
// that receiver has answered. No action waits for a receiver, and a restart loses nothing.
package notify

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/netguard"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/record"
)

// Options holds the install's settings.
type Options struct {
	// AllowedHosts lists the hosts that a policy outside the admin namespaces may notify, as host or host:port. A * matches any text.
	AllowedHosts v1alpha1.Patterns
	Network      netguard.Network
}

var hostPattern = regexp.MustCompile(`^([a-z0-9*.-]+|\[[0-9a-f:]+\])(:[0-9]+)?$`)

// SetAllowedHosts parses a comma-separated list.
func (o *Options) SetAllowedHosts(list string) error {
	o.AllowedHosts = nil
	for host := range strings.SplitSeq(strings.ToLower(list), ",") {
		if host = strings.TrimSpace(host); hostPattern.MatchString(host) {
			o.AllowedHosts = append(o.AllowedHosts, host)
		} else if host != "" {
			return fmt.Errorf("%q is not a host: write one such as hooks.slack.com, with no scheme and no path", host)
		}
	}
	return nil
}

// Policy is a policy whose receivers are to be told.
type Policy struct {
	Kind  string
	Key   types.NamespacedName
	Admin bool
}

// Source is where a kind's notifications come from.
type Source interface {
	// Histories returns those that have an entry of the policy which is in progress, unsent or firing.
	Histories(ctx context.Context, p Policy) ([]History, error)
	// Resolved tells whether a target, or the policy as a whole, is known to be well again.
	Resolved(ctx context.Context, p Policy, target kube.Ref) bool
	// Changed is called when Problem would give another answer.
	Changed(p Policy)
}

// History is the stored history of a workload, a node or a policy.
type History struct {
	Target  kube.Ref
	Entries v1alpha1.History
	// Edit stores a change to the latest version of the history.
	Edit func(context.Context, record.HistoryEdit) error
}

// Notifier runs one sender for each receiver of each policy, so that no receiver delays another.
type Notifier struct {
	secrets client.Reader
	http    *http.Client
	allowed v1alpha1.Patterns
	clock   clock.PassiveClock

	mutex   sync.Mutex
	senders map[Policy][]*sender
}

// New makes no request.
func New(secrets client.Reader, options Options, clock clock.PassiveClock) *Notifier {
	return &Notifier{
		secrets: secrets, allowed: options.AllowedHosts, clock: clock, senders: map[Policy][]*sender{},
		http: &http.Client{
			Transport: netguard.NewTransport(options.Network, nil), Timeout: requestTimeout,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
}

// SetReceivers starts and stops the senders of a policy. They run until ctx ends. Only the leader may call it.
func (n *Notifier) SetReceivers(ctx context.Context, p Policy, receivers v1alpha1.Receivers, source Source) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	senders := slices.DeleteFunc(n.senders[p], func(s *sender) bool {
		removed := !slices.Contains(receivers, s.receiver)
		if removed {
			s.stop()
		}
		return removed
	})
	for _, receiver := range receivers {
		if !slices.ContainsFunc(senders, func(s *sender) bool { return s.receiver == receiver }) {
			senders = append(senders, startSender(ctx, n, p, receiver, source))
		}
	}
	if n.senders[p] = senders; len(senders) == 0 {
		delete(n.senders, p)
	}
}

// Problem returns the finding about the first of a policy's receivers that cannot be reached, or nil. Until each has been looked
// at, a nil finding is not known.
func (n *Notifier) Problem(p Policy) (finding *policy.Finding, known bool) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	known = true
	for _, s := range n.senders[p] {
		switch status := s.status.Load(); {
		case status == nil:
			known = false
		case status.Reason != "":
			return status, true
		}
	}
	return nil, known
}
