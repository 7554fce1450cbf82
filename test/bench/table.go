package main

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"slices"
	"text/tabwriter"
	"time"
)

// figures is what one run measured.
type figures struct {
	podBytes       int
	empty, startUp usage

	taintTimes, taintBaselines []time.Duration
	nodePatches, statusWrites  int

	recheckTime   time.Duration
	restartWrites int

	idling, watching idleUsage
	idleWrites       int
	idleTraffic      traffic

	withOurs, withIdle, withCanned []time.Duration
	reactions, neighbours          []time.Duration
	admissionReads                 int
	freezeTime                     time.Duration
}

func percentile[T cmp.Ordered](values []T, p int) T {
	return slices.Sorted(slices.Values(values))[(len(values)-1)*p/100]
}

func ratio(measured, baseline, unit time.Duration) string {
	return fmt.Sprintf("%.2f x (%s against %s)", measured.Seconds()/baseline.Seconds(), measured.Round(unit), baseline.Round(unit))
}

func (b *bench) column() [][2]string {
	f := fmt.Sprintf
	admission := func(times []time.Duration, p int) string {
		return ratio(percentile(times, p), percentile(b.withIdle, p), 100*time.Microsecond)
	}
	checks := float64(len(b.registry.digests)) * b.idling.took.Seconds() / checkInterval.Seconds()
	return [][2]string{
		{"Nodes, workloads, pods, tags", f("%d, %d, %d, %d", b.nodes, b.nodes, len(b.fleet.pods), len(b.registry.digests))},
		{"Size of a pod", f("%.1f KB", float64(b.podBytes)/1000)},
		{"Resident memory with no policy", f("%.0f MiB", b.empty.resident)},
		{"Resident memory, steady", f("%.0f MiB (%.0f of heap and stacks)", b.idling.steady, b.idling.anonymous)},
		{"Resident memory, peak at start-up", f("%.0f MiB (%.2f x steady)", b.startUp.peak, b.startUp.peak/b.idling.steady)},
		{"Tainting: time against a bare client", ratio(percentile(b.taintTimes, 50), percentile(b.taintBaselines, 50), 10*time.Millisecond)},
		{"Tainting: node patches, status writes", f("%d, %d", b.nodePatches, b.statusWrites)},
		{"Pod creation against an idle webhook, median", admission(b.withOurs, 50)},
		{"Pod creation against an idle webhook, p99", admission(b.withOurs, 99)},
		{"A canned patch against an idle webhook, median", admission(b.withCanned, 50)},
		{"A canned patch against an idle webhook, p99", admission(b.withCanned, 99)},
		{"Pod creation: API reads but registry checks'", f("%d", b.admissionReads)},
		{"Idle: length, writes but the lease", f("%s, %d", b.idling.took.Round(time.Second), b.idleWrites)},
		{"Idle: share of a core", b.idling.coreShare()},
		{"Idle: the same, with updates that no kind reads", b.watching.coreShare()},
		{"Idle: CPU time per pod event", (b.idling.cpu / time.Duration(b.idling.podEvents)).Round(10 * time.Microsecond).String()},
		{"Idle: HEADs per tag and interval", f("%.2f", float64(b.idleTraffic.heads)/checks)},
		{"Idle: GETs, new tokens", f("%d, %d", b.idleTraffic.gets, b.idleTraffic.tokens)},
		{"Restart: writes but the lease and its Event", f("%d", b.restartWrites)},
		{"Restart: every tag checked after", b.recheckTime.Round(100 * time.Millisecond).String()},
		{"Restart: CPU time", b.startUp.cpu.String()},
		{"Crash loop to eviction, slowest of ten", slices.Max(b.reactions).Round(10 * time.Millisecond).String()},
		{"Freeze, until the policies show it", b.freezeTime.Round(10 * time.Millisecond).String()},
		{"New policy beside a noisy tenant, slowest of ten", slices.Max(b.neighbours).Round(10 * time.Millisecond).String()},
	}
}

func printTable(small, full *bench) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 1, ' ', 0)
	fmt.Fprint(table, "\n| Figure\t| A tenth\t| Full size\t|\n|---\t|---\t|---\t|\n")
	right := full.column()
	for i, row := range small.column() {
		fmt.Fprintf(table, "| %s\t| %s\t| %s\t|\n", row[0], row[1], right[i][1])
	}
	table.Flush()
	fmt.Printf("\nTen times the size takes %.1f x the memory above the empty figure, and %.1f x the CPU time to start. %d cores, %s.\n",
		(full.idling.steady-full.empty.resident)/(small.idling.steady-small.empty.resident), full.startUp.cpu.Seconds()/small.startUp.cpu.Seconds(),
		runtime.NumCPU(), runtime.GOARCH)
}
