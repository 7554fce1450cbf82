// Command bench measures the real operator against a real etcd and kube-apiserver, with simulated nodes and pods.
// `make bench` runs it in a network namespace of its own. It writes only to a temporary folder and to the folder for profiles.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"shipkeeper.dev/shipkeeper/test/metricsapi"
)

const (
	podsPerWorkload       = 10
	workloadsPerNamespace = 10
	checkInterval         = time.Minute
)

// settings says what one run measures.
type settings struct {
	nodes, workloads int
	// only names the optional steps to run. Empty means all.
	only              []string
	idle              time.Duration
	taintRounds       int
	memoryGiB         float64
	manager, profiles string
}

// bench is one run of the benchmark, at one cluster size.
type bench struct {
	settings
	dir      string
	api      *apiServer
	registry *registry
	operator *process
	fleet    *fleet
	metrics  *metricsapi.Server

	// startUp is what the operator had used soon after its restart.
	startUp usage
	figures []figure
}

func main() {
	s := settings{taintRounds: 5}
	flag.IntVar(&s.nodes, "nodes", 1000, "The number of nodes. A multiple of 100; Kubernetes supports 5000.")
	dense := flag.Bool("dense", false, "Put 30 pods on each node instead of 10, as in Kubernetes' largest cluster. It runs fewer steps by default.")
	flag.Float64Var(&s.memoryGiB, "memory", 8, "Stop if the run uses more GiB than this.")
	only := flag.String("only", "", "The optional steps to run, comma-separated: "+strings.Join(optionalSteps(), ", ")+". Default: all.")
	flag.DurationVar(&s.idle, "idle", 5*time.Minute, "How long to watch the idle operator.")
	flag.StringVar(&s.manager, "manager", "bin/manager", "The operator's binary.")
	flag.StringVar(&s.profiles, "profiles", "", "A folder for CPU and heap profiles. Taking them skews the figures.")
	informer := flag.String(bareInformerFlag, "", "Only run the bare informer, with this kubeconfig. The benchmark starts itself in this way.")
	flag.Parse()
	log.SetLogger(logr.Discard())
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)

	s.workloads, s.only = s.nodes, strings.FieldsFunc(*only, func(r rune) bool { return r == ',' })
	if *dense {
		s.workloads, s.taintRounds = 3*s.nodes, 1
		if len(s.only) == 0 {
			s.only = []string{"empty", "idle", "crashes", "freeze"}
		}
	}
	var err error
	switch unknown := slices.IndexFunc(s.only, func(name string) bool { return !slices.Contains(optionalSteps(), name) }); {
	case *informer != "":
		err = runBareInformer(ctx, *informer)
	case s.nodes <= 0 || s.nodes%100 != 0:
		err = errors.New("-nodes must be a multiple of 100")
	case unknown >= 0:
		err = fmt.Errorf("-only: no optional step is named %q", s.only[unknown])
	default:
		err = (&bench{settings: s}).run(ctx)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

type step struct {
	// option names the step for -only. A step with none always runs.
	option, title string
	run           func(context.Context) error
}

func (b *bench) steps() []step {
	return []step{
		{"", "starting etcd, kube-apiserver and a registry", b.startServers},
		{"", "creating nodes, workloads and pods", b.populate},
		{"", "starting a metrics API", b.startMetricsAPI},
		{"", "starting the operator", b.startOperator},
		{"empty", "the operator with no policy", b.measureEmpty},
		{"tainting", "tainting every node", b.measureTainting},
		{"", "all four kinds", b.applyPolicies},
		{"", "a restart", b.measureRestart},
		{"idle", "idle for " + b.idle.String(), b.measureIdle},
		{"watching", "idle, with updates that no kind reads", b.measureWatching},
		{"admission", "creating pods through the webhook", b.profiled("admission", 6*settling, b.measureAdmission)},
		{"crashes", "crash loops", b.measureReaction},
		{"freeze", "a freeze", b.measureFreeze},
		{"measuring", "measuring every pod's use", b.measureMeasuring},
		{"policies", "a new workload under 300 policies", b.measureManyPolicies},
		{"tenants", "a noisy tenant", b.measureNeighbours},
	}
}

func optionalSteps() (names []string) {
	for _, s := range new(bench).steps() {
		if s.option != "" {
			names = append(names, s.option)
		}
	}
	return names
}

// run prints the figures that it has, also if a step fails.
func (b *bench) run(ctx context.Context) (err error) {
	if ctx, err = limitMemory(ctx, b.memoryGiB); err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "bench"); err != nil {
		return err
	}
	defer func() {
		b.printTable()
		b.operator.stop()
		b.registry.stop()
		err = errors.Join(err, b.api.stop(), os.RemoveAll(b.dir))
	}()
	for _, s := range b.steps() {
		if s.option != "" && len(b.only) > 0 && !slices.Contains(b.only, s.option) {
			continue
		}
		began := time.Now()
		fmt.Fprintf(os.Stderr, "%s ... ", s.title)
		if err := s.run(ctx); err != nil {
			return fmt.Errorf("%s: %w%s", s.title, cmp.Or(context.Cause(ctx), err), b.operator.logTail())
		}
		fmt.Fprintf(os.Stderr, "%.0f s\n", time.Since(began).Seconds())
	}
	return nil
}
