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

// figure is one row of the table that a run prints.
type figure struct{ name, value string }

func (b *bench) report(name, value string) {
	b.figures = append(b.figures, figure{name, value})
}

func percentile[T cmp.Ordered](values []T, p int) T {
	return slices.Sorted(slices.Values(values))[(len(values)-1)*p/100]
}

func ratio(measured, baseline, unit time.Duration) string {
	return fmt.Sprintf("%.2f x (%s against %s)", measured.Seconds()/baseline.Seconds(), measured.Round(unit), baseline.Round(unit))
}

func rounded(length time.Duration) string { return length.Round(10 * time.Millisecond).String() }

func (b *bench) printTable() {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 1, ' ', 0)
	fmt.Fprintf(table, "\n| Figure\t| On %d cores, %s\t|\n|---\t|---\t|\n", runtime.NumCPU(), runtime.GOARCH)
	for _, f := range b.figures {
		fmt.Fprintf(table, "| %s\t| %s\t|\n", f.name, f.value)
	}
	table.Flush()
}
