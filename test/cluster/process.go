package cluster

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	// waitTimeout is long, because the machine may be busy compiling.
	waitTimeout  = 3 * time.Minute
	pollInterval = 200 * time.Millisecond
	logTailLines = 15
)

// Command prepares a command that runs in the hub, with KUBECONFIG set.
func (c *Cluster) Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	return c.commandIn(ctx, c.hub(), append([]string{name}, args...))
}

func (c *Cluster) commandIn(ctx context.Context, netns string, argv []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "nsenter", append([]string{"--net=" + netnsPath(netns), "--"}, argv...)...)
	// No proxy can be reached from inside.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.HasSuffix(strings.ToLower(name), "_proxy")
	})
	cmd.Env = append(cmd.Env, NameVariable+"="+c.Name, "KUBECONFIG="+c.Kubeconfig(), "KUBECACHEDIR="+c.path("cache"))
	return cmd
}

// daemon is a process that may outlive the one that started it.
type daemon struct {
	process *os.Process
	exited  chan struct{}
}

// LogFile is the path of a component's log, such as "kube-apiserver" or "node1".
func (c *Cluster) LogFile(component string) string { return c.path("log", component+".log") }

func (c *Cluster) startDaemon(ctx context.Context, component, netns string, argv ...string) (*daemon, error) {
	log, err := os.OpenFile(c.LogFile(component), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o644)
	if err != nil {
		return nil, err
	}
	defer log.Close()

	cmd := c.commandIn(context.WithoutCancel(ctx), netns, argv)
	cmd.Dir = c.Dir
	cmd.Stdout, cmd.Stderr = log, log
	// The daemon gets its own session, so that Ctrl-C does not reach it. Down kills it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("starting %s: %w", component, err)
	}
	d := &daemon{process: cmd.Process, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // If the daemon exits early, await reports its log.
		close(d.exited)
	}()
	return d, nil
}

func (d *daemon) stop() {
	_ = d.process.Kill() // It fails only if the process has ended already.
	<-d.exited
}

// await polls until a component passes a check. Its error quotes the end of the component's log.
func (c *Cluster) await(ctx context.Context, component string, check func(context.Context) error) error {
	err := poll(ctx, check)
	if err == nil || ctx.Err() != nil {
		return err
	}
	log, _ := os.ReadFile(c.LogFile(component))
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	return fmt.Errorf("%s did not come up: %w\nIts log ends:\n%s",
		component, err, strings.Join(lines[max(0, len(lines)-logTailLines):], "\n"))
}

// poll repeats a check until it passes, and returns its last error if it never does.
func poll(ctx context.Context, check func(context.Context) error) error {
	deadline := time.Now().Add(waitTimeout)
	for {
		err := check(ctx)
		if err == nil || time.Now().After(deadline) {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pollInterval):
		}
	}
}

func output(ctx context.Context, name string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	// A second Ctrl-C must not cut the clean-up short.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", strings.Join(cmd.Args, " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(out), nil
}

func run(ctx context.Context, name string, args ...string) error {
	_, err := output(ctx, name, args...)
	return err
}

// killListed kills each process in a list of ids, except this one, and returns how many there were.
func killListed(list string) int {
	killed := 0
	for field := range strings.FieldsSeq(list) {
		if pid, err := strconv.Atoi(field); err == nil && pid > 1 && pid != os.Getpid() {
			_ = syscall.Kill(pid, syscall.SIGKILL) // It fails only if the process has ended already.
			killed++
		}
	}
	return killed
}

// Lock waits for a lock that all processes on this cluster share, and returns the function that releases it.
func (c *Cluster) Lock(name string) (unlock func(), err error) {
	file, err := os.OpenFile(c.path(name+".lock"), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX); err != nil {
		file.Close()
		return nil, fmt.Errorf("locking %s: %w", file.Name(), err)
	}
	return func() { file.Close() }, nil
}

// nextNumber returns the next value of a counter that starts at 0. All processes on this cluster share it.
func (c *Cluster) nextNumber(counter string) (int, error) {
	unlock, err := c.Lock(counter)
	if err != nil {
		return 0, err
	}
	defer unlock()
	path := c.path(counter + ".count")
	text, _ := os.ReadFile(path) // A missing file means 0.
	n, _ := strconv.Atoi(string(text))
	return n, os.WriteFile(path, []byte(strconv.Itoa(n+1)), 0o600)
}
