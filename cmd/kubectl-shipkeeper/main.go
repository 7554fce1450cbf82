// Command kubectl-shipkeeper is the kubectl plugin that explains and previews what Shipkeeper's policies do.
//
// It reads the cluster with the user's permissions, and why, preview and images may query container registries. Few commands write: check,
// retry, approve, hold and unhold change one annotation, freeze and unfreeze write one ConfigMap, and a confirmed cleanup patches nodes
// and workloads.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	_ "k8s.io/client-go/plugin/pkg/client/auth"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// version is set when a release is built.
var version = "devel"

// errNeedsAttention is returned by a command that has printed a Stalled or Degraded policy, or found no operator. It only sets the exit code.
var errNeedsAttention = errors.New("a policy needs attention")

const (
	exitNeedsAttention = 1
	exitFailure        = 2
)

func main() {
	// The caches' logs are discarded, because the commands report the same errors themselves.
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())

	root := newRoot(genericiooptions.IOStreams{In: os.Stdin, Out: os.Stdout, ErrOut: os.Stderr})
	// kubectl and oc complete a plugin's arguments by running a program of this name.
	if strings.Contains(filepath.Base(os.Args[0]), "_complete-") {
		root.SetArgs(append([]string{cobra.ShellCompRequestCmd}, os.Args[1:]...))
	}
	switch command, err := root.ExecuteC(); {
	case errors.Is(err, errNeedsAttention):
		os.Exit(exitNeedsAttention)
	case err != nil:
		lines := errorLines(err)
		if command == root {
			// No command has run. Cobra's suggestion for a misspelt command has several lines, which are indented with tabs.
			lines = strings.Split(strings.ReplaceAll(strings.TrimSpace(err.Error()), "\t", "  "), "\n")
		}
		lines[0] = "error: " + lines[0]
		for _, line := range lines {
			fmt.Fprintln(os.Stderr, printable(line))
		}
		os.Exit(exitFailure)
	}
}

func newRoot(streams genericiooptions.IOStreams) *cobra.Command {
	s := newSession(streams)
	root := &cobra.Command{
		Use:   "kubectl-shipkeeper",
		Short: "Ask what Shipkeeper did, what it would do, and why it did not",
		Long: "Ask what Shipkeeper did, what it would do, and why it did not.\n\n" +
			"The exit code is 1 if a policy is Stalled or Degraded or no operator runs, and 2 if the command could not do its job.",
		Annotations:       map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl shipkeeper"},
		Version:           version,
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	flags := root.PersistentFlags()
	s.kubectl.AddFlags(flags)
	flags.VarP(&s.format, "output", "o", "Print json or yaml")
	flags.DurationVar(&s.timeout, "timeout", time.Minute, "How long to wait for the cluster, a registry or the operator")
	flags.StringSliceVar(&s.adminNamespaces, "admin-namespaces", nil,
		"The operator's admin namespaces. Default: read from its Deployment, or "+defaultNamespace)
	root.AddCommand(
		s.statusCommand(), s.whyCommand(), s.historyCommand(), s.previewCommand(), s.freezeCommand(), s.unfreezeCommand(),
		s.imagesCommand(), s.approveCommand(), s.holdCommand(), s.unholdCommand(), s.exportCommand(), s.sizesCommand(),
		s.checkCommand(), s.retryCommand(), s.cleanupCommand(), s.migrateCommand(),
	)
	s.completeFlags(root)
	return root
}

// connected wraps a command that needs the cluster. It connects first, and applies --timeout.
func (s *session) connected(run func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		ctx, cancel := context.WithTimeout(command.Context(), s.timeout)
		defer cancel()
		if err := s.connect(ctx); err != nil {
			return err
		}
		return run(ctx, args)
	}
}
