package main

import (
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"shipkeeper.dev/shipkeeper/internal/policy"
)

const (
	admissions = 500
	warmUps    = 20
	crashLoops = 10
)

// cannedPatch makes the changes that the operator makes to a pod, without looking at the pod.
func cannedPatch() admission.Response {
	return admission.Patched("",
		webhook.JSONPatchOp{Operation: "add", Path: "/metadata/annotations/example.com~1defaulted", Value: strings.Repeat("x", 90)},
		webhook.JSONPatchOp{Operation: "add", Path: "/spec/containers/0/resources/limits", Value: map[string]string{"memory": "512Mi"}},
		webhook.JSONPatchOp{Operation: "replace", Path: "/spec/containers/0/image", Value: repository(0) + ":latest@sha256:" + strings.Repeat("0", 64)})
}

// addIdleWebhook registers a second pod webhook, for the pods that the operator's webhook leaves out.
// It changes nothing, or answers with cannedPatch while patching is set.
func (b *bench) addIdleWebhook(ctx context.Context, patching *atomic.Bool) (stop func(), err error) {
	hooks := &admissionv1.MutatingWebhookConfiguration{}
	if err := b.api.admin.Get(ctx, client.ObjectKey{Name: "shipkeeper-webhooks"}, hooks); err != nil {
		return nil, err
	}
	server := httptest.NewTLSServer(&admission.Webhook{
		Handler: admission.HandlerFunc(func(context.Context, admission.Request) admission.Response {
			if patching.Load() {
				return cannedPatch()
			}
			return admission.Allowed("")
		}),
	})
	hooks.ObjectMeta, hooks.Webhooks = metav1.ObjectMeta{Name: "idle"}, hooks.Webhooks[:1]
	hook := &hooks.Webhooks[0]
	hook.ObjectSelector.MatchExpressions[0].Operator, hook.FailurePolicy = metav1.LabelSelectorOpIn, new(admissionv1.Fail)
	hook.ClientConfig = admissionv1.WebhookClientConfig{
		URL: &server.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}),
	}
	return server.Close, b.api.admin.Create(ctx, hooks)
}

// measureAdmission creates pods one at a time, through each webhook in turn.
func (b *bench) measureAdmission(ctx context.Context) error {
	var patching atomic.Bool
	stop, err := b.addIdleWebhook(ctx, &patching)
	if err != nil {
		return err
	}
	defer stop()
	began := time.Now()
	var withOurs, withIdle, withCanned []time.Duration
	turns := []*[]time.Duration{&withOurs, &withIdle, &withCanned}
	for i := range len(turns) * (warmUps + admissions) {
		round, times := i/len(turns), turns[i%len(turns)]
		pod := newPod(b.fleet.replicaSets[round%b.workloads])
		if times != &withOurs {
			pod.Labels[policy.OwnLabel] = policy.OwnLabelValue
		}
		patching.Store(times == &withCanned)
		sent := time.Now()
		if err := b.api.admin.Create(ctx, pod); err != nil {
			return err
		}
		if round >= warmUps {
			*times = append(*times, time.Since(sent))
		}
		if changed := len(pod.Spec.Containers[0].Resources.Limits) > 0; changed != (times != &withIdle) {
			return errors.New("a pod went through the wrong webhook")
		}
		// The pause lets the operator handle this pod's events before the next pod is timed.
		if err := errors.Join(b.api.admin.Delete(ctx, pod), pause(ctx, 10*time.Millisecond)); err != nil {
			return err
		}
	}
	reads, err := b.api.count(began, func(c auditedRequest) bool {
		// Discovery names no resource, and registry checks read ServiceAccounts at their own pace.
		return c.Verb == "get" && c.ObjectRef.Resource != "" && c.ObjectRef.Resource != "serviceaccounts"
	})
	for _, baseline := range []struct {
		name  string
		times []time.Duration
	}{{"a canned patch", withCanned}, {"an idle webhook", withIdle}} {
		for _, p := range []int{50, 99} {
			b.report(fmt.Sprintf("Pod creation against %s, p%d", baseline.name, p), ratio(percentile(withOurs, p), percentile(baseline.times, p), 100*time.Microsecond))
		}
	}
	b.report("Pod creation: API reads but registry checks'", fmt.Sprint(reads))
	return err
}

// measureReaction measures the time from the status update that crosses the threshold to the pod's eviction.
func (b *bench) measureReaction(ctx context.Context) error {
	var reactions []time.Duration
	for i := range crashLoops {
		pod := b.fleet.pod(i * podsPerWorkload)
		if err := b.api.admin.Get(ctx, client.ObjectKeyFromObject(pod), pod); err != nil {
			return err
		}
		var crossed time.Time
		for restarts := range int32(restartThreshold) {
			setLooping(pod, restarts+1)
			crossed = time.Now()
			if err := b.api.admin.Status().Update(ctx, pod); err != nil {
				return err
			}
			// An old pod's restarts count from the first that the operator sees. A kubelet's are ten seconds apart or more.
			if restarts == 0 {
				if err := pause(ctx, 2*time.Second); err != nil {
					return err
				}
			}
		}
		if err := until(ctx, "an eviction", func(ctx context.Context) (bool, error) {
			stored := &corev1.Pod{}
			err := b.api.admin.Get(ctx, client.ObjectKeyFromObject(pod), stored)
			return stored.DeletionTimestamp != nil, err
		}); err != nil {
			return err
		}
		reactions = append(reactions, time.Since(crossed))
	}
	b.report("Crash loop to eviction, slowest of ten", rounded(slices.Max(reactions)))
	return nil
}
