// Command ctl starts, enters and stops temporary clusters. The Makefile builds it as bin/cluster.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"shipkeeper.dev/shipkeeper/test/cluster"
)

var errUsage = errors.New(`usage: cluster VERB [-name NAME] [-nodes N] [-keep] [COMMAND...]

  up     start a cluster and leave it running
  exec   run COMMAND on a cluster's network, with KUBECONFIG set
  down   stop a cluster and remove all that it made
  run    up, exec, then down, however COMMAND ends; with -keep, no down unless interrupted
  check  fail, and say why, if kubelets cannot run on this machine`)

func main() {
	// The signal handler is never removed, so that a second Ctrl-C does not cut the clean-up short.
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := dispatch(ctx, os.Args[1:])
	var exit *exec.ExitError
	switch {
	case err == nil:
	case errors.As(err, &exit) && err == error(exit) && exit.ExitCode() > 0: //nolint:errorlint // Only an unwrapped exit error comes from the user's command, which has printed its own message.
		os.Exit(exit.ExitCode())
	default:
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func dispatch(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return errUsage
	}
	verb := args[0]
	flags := flag.NewFlagSet(verb, flag.ExitOnError)
	flags.Usage = func() { fmt.Fprintln(os.Stderr, errUsage) }
	name := flags.String("name", "shipkeeper", "")
	nodes := flags.Int("nodes", 3, "")
	keep := flags.Bool("keep", false, "")
	if err := flags.Parse(args[1:]); err != nil {
		return err
	}
	c, err := cluster.Named(*name)
	if err != nil {
		return err
	}
	if wantsCommand := verb == "exec" || verb == "run"; wantsCommand != (flags.NArg() > 0) {
		return errUsage
	}
	if (verb == "up" || verb == "run") && c.IsUp() {
		return fmt.Errorf("cluster %s is up already; to stop it: %s down -name %[1]s", c.Name, os.Args[0])
	}

	if err := findTools(); err != nil {
		return err
	}

	switch verb {
	case "up":
		return c.Up(ctx, *nodes)
	case "exec":
		return enter(ctx, c, flags.Args())
	case "down":
		return c.Down(context.WithoutCancel(ctx))
	case "run":
		return runOnce(ctx, c, *nodes, *keep, flags.Args())
	case "check":
		return cluster.CheckHost(ctx)
	}
	return errUsage
}

// findTools adds the programs that make has put in bin/kubernetes to PATH, because the machine may have no kubectl of its own.
func findTools() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return os.Setenv("PATH", os.Getenv("PATH")+string(os.PathListSeparator)+filepath.Join(filepath.Dir(self), "kubernetes"))
}

// enter replaces this process with the command, so that a shell or `kubectl logs -f` gets the terminal's signals as usual.
func enter(ctx context.Context, c *cluster.Cluster, argv []string) error {
	if !c.IsUp() {
		return fmt.Errorf("cluster %s is not up", c.Name)
	}
	cmd := c.Command(ctx, argv[0], argv[1:]...)
	if cmd.Err != nil {
		return cmd.Err
	}
	return syscall.Exec(cmd.Path, cmd.Args, cmd.Environ())
}
