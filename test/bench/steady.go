package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	settling            = 5 * time.Second
	podUpdatesPerSecond = 20
	// heartbeatInterval is how often a kubelet writes its node's status when nothing has changed.
	heartbeatInterval = 5 * time.Minute
)

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(length):
		return nil
	}
}

func (b *bench) measureEmpty(ctx context.Context) (err error) {
	if err := errors.Join(b.startOperator(ctx), pause(ctx, settling)); err != nil {
		return err
	}
	b.empty, err = b.operator.usage()
	return err
}

func (b *bench) measureRestart(ctx context.Context) error {
	b.operator.stop()
	b.registry.reset()
	began := time.Now()
	if err := b.startOperator(ctx); err != nil {
		return err
	}
	if err := until(ctx, "every tag to be checked", func(context.Context) (bool, error) { return b.registry.allChecked(), nil }); err != nil {
		return err
	}
	b.recheckTime = time.Since(began)
	if err := pause(ctx, 2*settling); err != nil {
		return err
	}
	var usageErr, countErr error
	b.startUp, usageErr = b.operator.usage()
	b.restartWrites, countErr = b.api.count(began, func(c auditedRequest) bool { return c.writes() && c.ObjectRef.Resource != "events" })
	return errors.Join(usageErr, countErr)
}

// The conditions of a simulated pod, by their place in its status.
const (
	// readyCondition is read by ImageWatch and CrashLoopPolicy, so each change makes both reconcile the workload.
	readyCondition = 0
	// unreadCondition is dropped from the cache, so a change costs only its watch event.
	unreadCondition = 1
)

func (b *bench) measureIdle(ctx context.Context) (err error) {
	b.registry.reset()
	began := time.Now()
	if b.idling, err = b.sendUpdates(ctx, b.idle, readyCondition); err != nil {
		return err
	}
	b.idleTraffic = b.registry.reset()
	b.idleWrites, err = b.api.count(began, auditedRequest.writes)
	return err
}

func (b *bench) measureWatching(ctx context.Context) (err error) {
	b.watching, err = b.sendUpdates(ctx, min(b.idle, checkInterval), unreadCondition)
	return err
}

// idleUsage is the memory and CPU time that the operator used while no action was needed.
type idleUsage struct {
	took, cpu         time.Duration
	podEvents         int
	steady, anonymous float64
}

func (s idleUsage) coreShare() string {
	return fmt.Sprintf("%.1f%%", 100*s.cpu.Seconds()/s.took.Seconds())
}

// sendUpdates sends node heartbeats, and updates to one condition of pods.
func (b *bench) sendUpdates(ctx context.Context, length time.Duration, condition int) (idleUsage, error) {
	var s idleUsage
	before, err := b.operator.usage()
	if err != nil {
		return s, err
	}
	began := time.Now()
	var residents []float64
	group, groupCtx := errgroup.WithContext(ctx)
	every := func(interval time.Duration, work func(i int) error) {
		group.Go(func() error {
			for i := 0; time.Duration(i)*interval < length; i++ {
				if err := errors.Join(work(i), pause(groupCtx, time.Until(began.Add(time.Duration(i+1)*interval)))); err != nil {
					return err
				}
			}
			return nil
		})
	}
	every(time.Second/podUpdatesPerSecond, func(i int) error {
		s.podEvents++
		return b.touch(groupCtx, b.fleet.pods[i*7919%len(b.fleet.pods)], condition, "lastTransitionTime")
	})
	every(heartbeatInterval/time.Duration(b.nodes), func(i int) error { return b.touch(groupCtx, b.fleet.nodes[i%b.nodes], 0, "lastHeartbeatTime") })
	every(time.Second, func(int) error {
		now, err := b.operator.usage()
		residents = append(residents, now.resident)
		return err
	})
	if err := group.Wait(); err != nil {
		return s, err
	}
	after, err := b.operator.usage()
	s.took, s.cpu = time.Since(began), after.cpu-before.cpu
	s.steady, s.anonymous = percentile(residents[len(residents)/2:], 50), after.anonymous
	return s, err
}

// touch updates a timestamp in one condition of an object's status.
func (b *bench) touch(ctx context.Context, object client.Object, condition int, field string) error {
	patch := fmt.Appendf(nil, `[{"op": "replace", "path": "/status/conditions/%d/%s", "value": %q}]`, condition, field, time.Now().Format(time.RFC3339))
	return b.api.admin.Status().Patch(ctx, object, client.RawPatch(types.JSONPatchType, patch), client.FieldOwner("kubelet"))
}
