// Command bench measures the real operator against a real etcd and kube-apiserver, with simulated nodes and pods.
// `make bench` runs it in a network namespace of its own. It writes only to a temporary folder and to the folder for profiles.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const (
	podsPerWorkload       = 10
	workloadsPerNamespace = 10
	checkInterval         = time.Minute
)

// bench is one run of the benchmark, at one cluster size.
type bench struct {
	// nodes is also the number of workloads.
	nodes    int
	idle     time.Duration
	manager  string
	profiles string
	dir      string
	api      *apiServer
	registry *registry
	operator *operatorProcess
	fleet    *fleet
	figures
}

func main() {
	nodes := flag.Int("nodes", 1000, "The full size, as a number of nodes. A multiple of 100.")
	idle := flag.Duration("idle", 5*time.Minute, "How long to watch the idle operator at the full size.")
	manager := flag.String("manager", "bin/manager", "The operator's binary.")
	profiles := flag.String("profiles", "", "A folder for CPU and heap profiles. Taking them skews the figures.")
	flag.Parse()
	log.SetLogger(logr.Discard())
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)

	small := &bench{nodes: *nodes / 10, idle: min(*idle, checkInterval), manager: *manager, profiles: *profiles}
	full := &bench{nodes: *nodes, idle: *idle, manager: *manager, profiles: *profiles}
	err := errors.New("-nodes must be a multiple of 100")
	if *nodes > 0 && *nodes%100 == 0 {
		if err = small.run(ctx); err == nil {
			err = full.run(ctx)
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
	printTable(small, full)
}

func (b *bench) run(ctx context.Context) (err error) {
	if b.dir, err = os.MkdirTemp("", "bench"); err != nil {
		return err
	}
	defer func() {
		b.operator.stop()
		b.registry.stop()
		err = errors.Join(err, b.api.stop(), os.RemoveAll(b.dir))
	}()
	for _, step := range []struct {
		name string
		run  func(context.Context) error
	}{
		{"starting etcd, kube-apiserver and a registry", b.startServers},
		{"creating nodes, workloads and pods", b.populate},
		{"the operator with no policy", b.measureEmpty},
		{"tainting every node", b.measureTainting},
		{"all four kinds", b.applyPolicies},
		{"a restart", b.measureRestart},
		{"idle for " + b.idle.String(), b.profiled("idle", b.idle, b.measureIdle)},
		{"idle, with updates that no kind reads", b.measureWatching},
		{"creating pods through the webhook", b.profiled("admission", 6*settling, b.measureAdmission)},
		{"crash loops", b.measureReaction},
		{"a freeze", b.measureFreeze},
		{"a noisy tenant", b.measureNeighbours},
	} {
		began := time.Now()
		fmt.Fprintf(os.Stderr, "%d nodes: %s ... ", b.nodes, step.name)
		if err := step.run(ctx); err != nil {
			return fmt.Errorf("%s: %w%s", step.name, err, b.operator.logTail())
		}
		fmt.Fprintf(os.Stderr, "%.0f s\n", time.Since(began).Seconds())
	}
	return nil
}
