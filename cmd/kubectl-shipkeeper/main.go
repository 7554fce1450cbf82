// Command kubectl-shipkeeper is the kubectl plugin that explains, previews and prompts Shipkeeper's policies.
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
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	_ "k8s.io/client-go/plugin/pkg/client/auth"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// version is set when a release is built.
var version = "devel"

// errProblem ends a command whose answer is bad news, which it has printed.
var errProblem = errors.New("a policy needs attention")

const (
	exitProblem = 1
	exitFailure = 2
)

func main() {
	// The caches log what the commands report themselves.
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())

	root := newRoot(genericiooptions.IOStreams{In: os.Stdin, Out: os.Stdout, ErrOut: os.Stderr})
	// kubectl and oc complete a plugin's arguments by running a program of this name.
	if strings.Contains(filepath.Base(os.Args[0]), "_complete-") {
		root.SetArgs(append([]string{cobra.ShellCompRequestCmd}, os.Args[1:]...))
	}
	switch command, err := root.ExecuteC(); {
	case errors.Is(err, errProblem):
		os.Exit(exitProblem)
	case err != nil:
		lines := errorLines(err)
		if command == root {
			// No command has run. Cobra's advice on a misspelt one has several lines, indented with tabs.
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
	s := &session{IOStreams: streams, kubectl: genericclioptions.NewConfigFlags(true)}
	root := &cobra.Command{
		Use:   "kubectl-shipkeeper",
		Short: "Ask what Shipkeeper did, what it would do, and why it did not",
		Long: "Ask what Shipkeeper did, what it would do, and why it did not.\n\n" +
			"The exit code is 1 if a policy is Stalled or Degraded, and 2 if the command could not do its job.",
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
	root.AddCommand(s.statusCommand(), s.whyCommand(), s.previewCommand(), s.checkCommand(), s.retryCommand(), s.cleanupCommand(), s.migrateCommand())
	s.completeFlags(root)
	return root
}

// connected adapts a command that needs the cluster.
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
