package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"

	"shipkeeper.dev/shipkeeper/test/cluster"
)

// graceAfterInterrupt is how long an interrupted command has to print its report before the cluster is stopped.
const graceAfterInterrupt = 10 * time.Second

func runOnce(ctx context.Context, c *cluster.Cluster, nodes int, keep bool, argv []string) error {
	fmt.Printf("Starting a cluster with %d nodes\n", nodes)
	if err := c.Up(ctx, nodes); err != nil {
		return err
	}
	cancelCleanup, err := startCleanupProcess(context.WithoutCancel(ctx), c)
	if err != nil {
		return errors.Join(err, c.Down(context.WithoutCancel(ctx)))
	}
	defer cancelCleanup()

	cmd := c.Command(ctx, argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = graceAfterInterrupt
	err = cmd.Run()

	if keep && ctx.Err() == nil {
		fmt.Printf(`
The cluster is still up. As root:
  %[1]s exec -name %[2]s kubectl get shipkeeper -A
  %[1]s exec -name %[2]s bash    # a shell in which kubectl reaches it
  %[1]s down -name %[2]s
Its logs are in %[3]s/log.
`, os.Args[0], c.Name, c.Dir)
		return err
	}
	if downErr := c.Down(context.WithoutCancel(ctx)); downErr != nil {
		return errors.Join(err, downErr)
	}
	return err
}

// startCleanupProcess starts a process that takes the cluster down if this one is killed with SIGKILL.
// It waits on a pipe, which the kernel closes when this process ends.
func startCleanupProcess(ctx context.Context, c *cluster.Cluster) (cancelCleanup func(), err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cleanup := exec.CommandContext(ctx, "sh", "-c", `read -r _ || exec "$0" down -name "$1"`, self, c.Name)
	cleanup.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	pipe, err := cleanup.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cleanup.Start(); err != nil {
		return nil, fmt.Errorf("starting the clean-up process: %w", err)
	}
	return func() {
		fmt.Fprintln(pipe)
		_ = cleanup.Wait() // The process exits without doing anything once it has read a line.
	}, nil
}
