package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/prometheus/procfs"
)

const (
	// wholePodsCached is the most pods for which the bare informer runs, and the API server has its watch caches of pods and workloads.
	// Each takes 35 KiB or more for a pod.
	wholePodsCached = 20000
	// apiServerShare is the part of -memory that the API server aims to stay within. The rest is for etcd, the operator and the benchmark.
	apiServerShare = 0.55
)

// limitMemory returns a context that ends once the machine uses gib more memory than it does now. A run that is too large then
// fails with its figures so far, and does not take the machine down.
func limitMemory(ctx context.Context, gib float64) (context.Context, error) {
	before, err := availableGiB()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		for pause(ctx, 200*time.Millisecond) == nil {
			switch now, err := availableGiB(); {
			case err != nil:
				cancel(err)
			case before-now > gib || now < 0.5:
				cancel(fmt.Errorf("the run uses %.1f GiB, with %.1f left; choose a smaller size, or raise -memory", before-now, now))
			}
		}
	}()
	return ctx, nil
}

func availableGiB() (float64, error) {
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return 0, err
	}
	info, err := proc.Meminfo()
	if err != nil || info.MemAvailableBytes == nil {
		return 0, errors.Join(errors.New("cannot read the machine's available memory"), err)
	}
	return float64(*info.MemAvailableBytes) / (1 << 30), nil
}

// withMemoryLimit has the Go programs that start inherit a GOMEMLIMIT. Without one, the API server grows to twice what it holds.
func withMemoryLimit(gib float64, start func() error) error {
	if err := os.Setenv("GOMEMLIMIT", fmt.Sprintf("%.0fMiB", gib*1024)); err != nil {
		return err
	}
	return errors.Join(start(), os.Unsetenv("GOMEMLIMIT"))
}
