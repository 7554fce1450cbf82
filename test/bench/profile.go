package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

const pprofAddress = "127.0.0.1:6060"

// profile saves one of the operator's profiles, if -profiles is set.
func (b *bench) profile(ctx context.Context, name, query string) error {
	if b.profiles == "" {
		return nil
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+pprofAddress+"/debug/pprof/"+query, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	file := filepath.Join(b.profiles, fmt.Sprintf("%s-%d.pprof", name, b.nodes))
	return errors.Join(err, os.MkdirAll(b.profiles, 0o755), os.WriteFile(file, content, 0o644))
}

// profiled wraps a step, to take a CPU profile while the step starts and a heap profile after it.
func (b *bench) profiled(name string, sample time.Duration, step func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		sampled := make(chan error, 1)
		go func() { sampled <- b.profile(ctx, name+"-cpu", fmt.Sprintf("profile?seconds=%.0f", sample.Seconds())) }()
		return errors.Join(step(ctx), <-sampled, b.profile(ctx, name+"-heap", "heap?gc=1"))
	}
}
