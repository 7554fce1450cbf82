package main

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// This file shows what Shipkeeper does when something goes wrong, and what it can tell afterwards.

func (d *demo) showRollback(ctx context.Context) error {
	if err := d.pushApp(ctx, "bad"); err != nil {
		return err
	}
	say("Rollback", "pushed a build that crashes")
	if err := d.awaitState(ctx, "imagewatch/follow", "web", "RolledBack"); err != nil {
		return err
	}
	if err := d.awaitBuild(ctx, "v2"); err != nil {
		return err
	}
	say("", "web is back on v2, and the bad digest is blocked")
	return nil
}

func (d *demo) showFreeze(ctx context.Context) error {
	if err := d.showPlugin(ctx, "Froze namespace", "freeze", "--reason=drill"); err != nil {
		return err
	}
	if err := d.pushApp(ctx, "v3"); err != nil {
		return err
	}
	if err := d.awaitState(ctx, "imagewatch/follow", "web", "Waiting"); err != nil {
		return err
	}
	say("Freeze", "pushed v3: web waits, and still runs v2")
	if err := d.awaitBuild(ctx, "v2"); err != nil {
		return err
	}
	if err := d.showPlugin(ctx, namespace, "unfreeze"); err != nil {
		return err
	}
	if err := d.awaitBuild(ctx, "v3"); err != nil {
		return err
	}
	say("Freeze", "web runs v3")
	return nil
}

func (d *demo) showCause(ctx context.Context) error {
	return d.showPlugin(ctx, "FATAL: cannot run here", "why", "deploy/hopeless")
}

func (d *demo) showHistory(ctx context.Context) error {
	return d.showPlugin(ctx, "RollBackImage", "history")
}

// showPlugin prints a plugin command and its output, which must contain want.
func (d *demo) showPlugin(ctx context.Context, want string, args ...string) error {
	args = append(args, "-n", namespace)
	command := exec.CommandContext(ctx, filepath.Join(d.binaries, "kubectl-shipkeeper"), append(args, "--context="+d.context)...)
	output, err := command.CombinedOutput()
	fmt.Printf("\n$ kubectl shipkeeper %s\n%s\n", strings.Join(args, " "), output)
	if err == nil && !strings.Contains(string(output), want) {
		return fmt.Errorf("the output of %s lacks %q", args[0], want)
	}
	return err
}
