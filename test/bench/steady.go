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

func (b *bench) measureEmpty(ctx context.Context) error {
	if err := pause(ctx, settling); err != nil {
		return err
	}
	empty, err := b.operator.usage()
	b.report("Resident memory with no policy", fmt.Sprintf("%.0f MiB (%.0f of heap and stacks)", empty.resident, empty.anonymous))
	return err
}

func (b *bench) measureRestart(ctx context.Context) error {
	b.operator.stop()
	b.registry.reset()
	began := time.Now()
	if err := b.startOperator(ctx); err != nil {
		return err
	}
	b.report("Restart: ready after", rounded(time.Since(began)))
	if err := b.profiled("restart", 6*settling, func(ctx context.Context) error { return b.awaitSettled(ctx, began) })(ctx); err != nil {
		return err
	}
	writes, err := b.api.count(began, func(c auditedRequest) bool { return c.writes() && c.ObjectRef.Resource != "events" })
	if err != nil {
		return err
	}
	b.startUp, err = b.operator.usage()
	b.report("Restart: writes but the lease and its Event", fmt.Sprint(writes))
	b.report("Restart: CPU time", rounded(b.startUp.cpu))
	return err
}

// awaitSettled waits until a restarted operator has done its first work.
func (b *bench) awaitSettled(ctx context.Context, restarted time.Time) error {
	if err := until(ctx, "every tag to be checked", func(context.Context) (bool, error) { return b.registry.allChecked(), nil }); err != nil {
		return err
	}
	b.report("Restart: every tag checked after", rounded(time.Since(restarted)))
	return until(ctx, "the operator to have planned for every target", func(ctx context.Context) (bool, error) {
		s, err := b.watchOperator(ctx, time.Second)
		return s.percent() < 15, err
	})
}

// The conditions of a simulated pod, by their place in its status.
const (
	// readyCondition is read by ImageWatch and CrashLoopPolicy, so each change makes both reconcile the workload.
	readyCondition = 0
	// unreadCondition is dropped from the cache, so a change costs only its watch event.
	unreadCondition = 1
)

func (b *bench) measureIdle(ctx context.Context) error {
	if len(b.fleet.pods) > wholePodsCached {
		_, err := b.reportIdle(ctx)
		return err
	}
	bare, err := b.startBareInformer(ctx)
	defer bare.stop()
	if err != nil {
		return err
	}
	before, beforeErr := bare.usage()
	idle, err := b.reportIdle(ctx)
	after, afterErr := bare.usage()
	if err := errors.Join(beforeErr, err, afterErr); err != nil {
		return err
	}
	baseline := idleUsage{took: idle.took, cpu: after.cpu - before.cpu}
	b.report("Idle: share of a core against the bare informer", fmt.Sprintf("%.2f x (its share is %.1f%%)", idle.percent()/baseline.percent(), baseline.percent()))
	b.report("Resident memory of the bare informer", fmt.Sprintf("%.0f MiB", after.resident))
	return nil
}

func (b *bench) reportIdle(ctx context.Context) (idle idleUsage, err error) {
	b.registry.reset()
	began := time.Now()
	err = b.profiled("idle", b.idle, func(ctx context.Context) (err error) {
		idle, err = b.sendUpdates(ctx, b.idle, readyCondition)
		return err
	})(ctx)
	traffic := b.registry.reset()
	writes, countErr := b.api.count(began, auditedRequest.writes)
	if err := errors.Join(err, countErr); err != nil {
		return idle, err
	}
	checks := float64(len(b.registry.digests)) * idle.took.Seconds() / checkInterval.Seconds()
	b.report("Resident memory, steady", fmt.Sprintf("%.0f MiB (%.0f of heap and stacks)", idle.steady, idle.anonymous))
	b.report("Resident memory, peak at start-up", fmt.Sprintf("%.0f MiB (%.2f x steady)", b.startUp.peak, b.startUp.peak/idle.steady))
	b.report("Idle: writes but the lease", fmt.Sprint(writes))
	b.report("Idle: HEADs per tag and interval; GETs; new tokens", fmt.Sprintf("%.2f; %d; %d", float64(traffic.heads)/checks, traffic.gets, traffic.tokens))
	b.report("Idle: share of a core", fmt.Sprintf("%.1f%%", idle.percent()))
	return idle, nil
}

func (b *bench) measureWatching(ctx context.Context) error {
	watching, err := b.sendUpdates(ctx, min(b.idle, checkInterval), unreadCondition)
	b.report("Idle: share of a core, with updates that no kind reads", fmt.Sprintf("%.1f%%", watching.percent()))
	return err
}

// idleUsage is the memory and CPU time that the operator used while no action was needed.
type idleUsage struct {
	took, cpu         time.Duration
	metricsReads      int
	steady, anonymous float64
}

// percent is the share of a core.
func (s idleUsage) percent() float64 { return 100 * s.cpu.Seconds() / s.took.Seconds() }

// repeated is work to do at an interval. Its argument counts the calls.
type repeated struct {
	interval time.Duration
	work     func(ctx context.Context, i int) error
}

// sendUpdates sends node heartbeats, and updates to one condition of pods.
func (b *bench) sendUpdates(ctx context.Context, length time.Duration, condition int) (idleUsage, error) {
	return b.watchOperator(ctx, length,
		repeated{time.Second / podUpdatesPerSecond, func(ctx context.Context, i int) error {
			return b.touch(ctx, b.fleet.pod(i*7919%len(b.fleet.pods)), condition, "lastTransitionTime")
		}},
		repeated{heartbeatInterval / time.Duration(b.nodes), func(ctx context.Context, i int) error {
			return b.touch(ctx, b.fleet.nodes[i%b.nodes], 0, "lastHeartbeatTime")
		}})
}

// watchOperator measures what the operator uses for a time, under some load.
func (b *bench) watchOperator(ctx context.Context, length time.Duration, load ...repeated) (idleUsage, error) {
	var s idleUsage
	before, err := b.operator.usage()
	if err != nil {
		return s, err
	}
	began, readsBefore := time.Now(), b.metrics.Requests(namespaceName(0))
	var residents []float64
	group, ctx := errgroup.WithContext(ctx)
	for _, r := range append(load, repeated{time.Second, func(context.Context, int) error {
		now, err := b.operator.usage()
		residents = append(residents, now.resident)
		return err
	}}) {
		group.Go(func() error {
			for i := 0; time.Duration(i)*r.interval < length; i++ {
				if err := errors.Join(r.work(ctx, i), pause(ctx, time.Until(began.Add(time.Duration(i+1)*r.interval)))); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return s, err
	}
	after, err := b.operator.usage()
	s.took, s.cpu, s.metricsReads = time.Since(began), after.cpu-before.cpu, b.metrics.Requests(namespaceName(0))-readsBefore
	s.steady, s.anonymous = percentile(residents[len(residents)/2:], 50), after.anonymous
	return s, err
}

// touch updates a timestamp in one condition of an object's status.
func (b *bench) touch(ctx context.Context, object client.Object, condition int, field string) error {
	patch := fmt.Appendf(nil, `[{"op": "replace", "path": "/status/conditions/%d/%s", "value": %q}]`, condition, field, time.Now().Format(time.RFC3339))
	return b.api.admin.Status().Patch(ctx, object, client.RawPatch(types.JSONPatchType, patch), client.FieldOwner("kubelet"))
}
