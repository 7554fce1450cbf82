// Package admission serves the two mutating webhooks. They never refuse an object, and they write nothing to the cluster.
package admission

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/clock"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

// The paths in config/webhook.
const (
	PodPath  = "/mutate-pod"
	NodePath = "/mutate-node"
)

// requestTimeout ends a live read before the API server gives up on the webhook, so that the other kinds' changes still
// apply.
const requestTimeout = 2 * time.Second

// Hooks holds what the kinds do to new objects.
type Hooks struct {
	Pods  Chain[corev1.Pod, *corev1.Pod]
	Nodes Chain[corev1.Node, *corev1.Node]

	requirements []func(context.Context) error
	ready        atomic.Bool
	served       bool
	clock        clock.PassiveClock
	// readyAt is when the replica became ready. Until then it is the time of the last readiness check.
	readyAt atomic.Pointer[time.Time]
}

// NewHooks returns Hooks that change nothing and are not served yet.
func NewHooks(clock clock.PassiveClock) *Hooks {
	h := &Hooks{clock: clock}
	h.readyAt.Store(new(clock.Now()))
	return h
}

// Require keeps the replica out of service until wait has once succeeded.
func (h *Hooks) Require(wait func(context.Context) error) {
	h.requirements = append(h.requirements, wait)
}

// Ready is a readiness check. Once it has passed, it always passes: a replica that left the Service during an outage of the
// API server would only make the outage worse.
func (h *Hooks) Ready(ctx context.Context) error {
	if h.ready.Load() {
		return nil
	}
	var failures []error
	for _, wait := range h.requirements {
		failures = append(failures, wait(ctx))
	}
	h.readyAt.Store(new(h.clock.Now()))
	if err := errors.Join(failures...); err != nil {
		return err
	}
	h.ready.Store(true)
	return nil
}

// Serve registers both webhooks.
func (h *Hooks) Serve(server webhook.Server) {
	h.served = true
	server.Register(PodPath, h.whenReady(&admission.Webhook{Handler: &h.Pods}))
	server.Register(NodePath, h.whenReady(&admission.Webhook{Handler: &h.Nodes}))
}

// Served tells whether this install has webhooks at all.
func (h *Hooks) Served() bool {
	return h.served
}

func (h *Hooks) whenReady(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !h.ready.Load() {
			http.Error(w, "the caches are not full yet", http.StatusServiceUnavailable)
			return
		}
		next.ServeHTTP(w, r)
	})
}

type object[O any] interface {
	*O
	client.Object
	DeepCopy() *O
}

// Chain applies the kinds' changes to one type of object, in turn.
type Chain[O any, T object[O]] struct {
	mutators []mutator[T]
	called   atomic.Bool
}

type mutator[T client.Object] struct {
	kind   string
	mutate func(ctx context.Context, object T, dryRun bool) error
}

// Add appends a kind's change. If mutate fails, its changes to the object are dropped.
func (c *Chain[O, T]) Add(kind string, mutate func(ctx context.Context, object T, dryRun bool) error) {
	c.mutators = append(c.mutators, mutator[T]{kind: kind, mutate: mutate})
}

// Handle implements admission.Handler.
func (c *Chain[O, T]) Handle(ctx context.Context, request admission.Request) admission.Response {
	began := time.Now()
	c.called.Store(true)
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	response, err := c.respond(ctx, request)
	result := "unchanged"
	switch {
	case err != nil:
		result = "error"
		log.FromContext(ctx).Error(err, "An object is admitted without some of its changes")
	case len(response.Patches) > 0:
		result = "changed"
	}
	observe(request.Resource.Resource, result, time.Since(began))
	return response
}

// respond always allows the object. It encodes the object before and after the changes and compares the two, so that a field
// that this client does not know is never removed.
func (c *Chain[O, T]) respond(ctx context.Context, request admission.Request) (admission.Response, error) {
	allowed := admission.Allowed("")
	current := T(new(O))
	if err := json.Unmarshal(request.Object.Raw, current); err != nil {
		return allowed, fmt.Errorf("decoding the object: %w", err)
	}
	current.SetNamespace(request.Namespace)
	current.SetManagedFields(nil)
	original := current

	var failures []error
	for _, mutator := range c.mutators {
		next := T(current.DeepCopy())
		if err := mutator.run(ctx, next, ptr.Deref(request.DryRun, false)); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", mutator.kind, err))
			continue
		}
		current = next
	}

	before, beforeErr := json.Marshal(original)
	after, afterErr := json.Marshal(current)
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return allowed, fmt.Errorf("encoding the object: %w", err)
	}
	if string(before) != string(after) {
		allowed.Patches = admission.PatchResponseFromRaw(before, after).Patches
	}
	return allowed, errors.Join(failures...)
}

// run turns a panic into an error, because the webhook library would answer one with a refusal.
func (l mutator[T]) run(ctx context.Context, object T, dryRun bool) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return l.mutate(ctx, object, dryRun)
}
