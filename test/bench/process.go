package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/yaml"

	"shipkeeper.dev/shipkeeper/test/cluster/install"
)

const probeAddress = "127.0.0.1:8081"

// process is the operator, or the bare informer.
type process struct {
	command *exec.Cmd
	log     string
}

// startOperator returns once the operator is ready.
func (b *bench) startOperator(ctx context.Context) error {
	limit, err := shippedMemoryLimit()
	if err != nil {
		return err
	}
	hooks := &b.api.env.WebhookInstallOptions
	o := &process{log: filepath.Join(b.dir, "operator.log"), command: exec.CommandContext(ctx, b.manager,
		"--kubeconfig", b.api.kubeconfig, "--namespace", install.Namespace, "--memory-limit", limit,
		"--health-probe-bind-address", probeAddress, "--insecure-registries", registryHost,
		"--webhook-bind-address", fmt.Sprintf("%s:%d", hooks.LocalServingHost, hooks.LocalServingPort), "--webhook-cert-dir", hooks.LocalServingCertDir,
	)}
	if b.profiles != "" {
		o.command.Args = append(o.command.Args, "--pprof-bind-address", pprofAddress)
	}
	log, err := os.Create(o.log)
	if err != nil {
		return err
	}
	defer log.Close()
	o.command.Stderr = log
	if err := o.command.Start(); err != nil {
		return err
	}
	b.operator = o
	return until(ctx, "the operator to be ready", func(ctx context.Context) (bool, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+probeAddress+"/readyz", nil)
		if err != nil {
			return false, err
		}
		response, err := http.DefaultClient.Do(request)
		if err == nil {
			response.Body.Close()
		}
		return err == nil && response.StatusCode == http.StatusOK, nil
	})
}

func shippedMemoryLimit() (string, error) {
	var deployment appsv1.Deployment
	manifest, err := os.ReadFile("config/manager/manager.yaml")
	if err := errors.Join(err, yaml.Unmarshal(manifest, &deployment)); err != nil {
		return "", err
	}
	return deployment.Spec.Template.Spec.Containers[0].Resources.Limits.Memory().String(), nil
}

// until polls. After a slow check it waits longer, so that polling takes at most a fifth of the API server's time.
func until(ctx context.Context, what string, check wait.ConditionWithContextFunc) error {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Minute)
	defer cancel()
	for {
		began := time.Now()
		done, err := check(ctx)
		if done && err == nil {
			return nil
		}
		if err == nil {
			err = pause(ctx, max(50*time.Millisecond, 4*time.Since(began)))
		}
		if err != nil {
			return fmt.Errorf("waiting for %s: %w", what, err)
		}
	}
}

func (p *process) stop() {
	if p != nil && p.command.Process.Signal(syscall.SIGTERM) == nil {
		_ = p.command.Wait() // The exit status does not matter to the benchmark.
	}
}

func (p *process) logTail() string {
	if p == nil {
		return ""
	}
	log, _ := os.ReadFile(p.log)
	return "\nThe operator's log ends:\n" + string(log[max(0, len(log)-2000):])
}

// usage is what the kernel has counted for the process.
type usage struct {
	// These are in MiB. All but anonymous include the pages of the binary.
	resident, peak, anonymous float64
	cpu                       time.Duration
}

func (p *process) usage() (usage, error) {
	proc, err := procfs.NewProc(p.command.Process.Pid)
	if err != nil {
		return usage{}, err
	}
	status, statusErr := proc.NewStatus()
	stat, statErr := proc.Stat()
	if err := errors.Join(statusErr, statErr); err != nil {
		return usage{}, err
	}
	if status.VmRSS == 0 {
		return usage{}, fmt.Errorf("%s has exited", p.command.Path)
	}
	const mib = 1 << 20
	return usage{
		resident: float64(status.VmRSS) / mib, peak: float64(status.VmHWM) / mib, anonymous: float64(status.RssAnon) / mib,
		cpu: time.Duration(stat.CPUTime() * float64(time.Second)),
	}, nil
}
