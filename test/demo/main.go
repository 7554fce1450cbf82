// Command demo installs Shipkeeper and shows each kind's main job, a rollback, a freeze, a cause and the history. It fails if one does not work.
// It changes one cluster and one registry: a temporary pair, or those that -context and -repository name.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"shipkeeper.dev/shipkeeper/test/cluster"
	"shipkeeper.dev/shipkeeper/test/cluster/image"
	"shipkeeper.dev/shipkeeper/test/cluster/install"
)

const namespace = "shipkeeper-demo"

type demo struct {
	// context is empty on a throwaway cluster.
	context    string
	repository string
	binaries   string
	arch       string
	keep       bool

	nodes []string
	// undo holds the steps that remove the demo from the user's own cluster. They run in reverse order.
	undo []func(context.Context) error
}

func main() {
	var d demo
	flag.StringVar(&d.context, "context", "", "The kubectl context to use. Empty: the throwaway cluster that this runs in.")
	flag.StringVar(&d.repository, "repository", "", "With -context, a repository to push to that its nodes can pull from.")
	flag.StringVar(&d.binaries, "binaries", "bin/demo", "The folder with the plugin, and with manager and app built for the nodes.")
	flag.StringVar(&d.arch, "arch", "", "The nodes' architecture, if it is not this machine's.")
	flag.BoolVar(&d.keep, "keep", false, "Leave everything installed.")
	flag.Parse()

	// The handler stays to the end, so that a second Ctrl-C does not cut the clean-up short.
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := d.runSteps(ctx)
	if ctx.Err() != nil {
		err, d.keep = errors.New("interrupted"), false
	}
	if err = errors.Join(err, d.cleanUp(context.WithoutCancel(ctx))); err != nil {
		fmt.Fprintln(os.Stderr, "The demo failed:", err)
		os.Exit(1)
	}
}

func (d *demo) runSteps(ctx context.Context) error {
	for _, step := range []func(context.Context) error{
		d.checkCluster, d.install, d.showTaints, d.showDefaults, d.showImageWatch, d.showRollback, d.showFreeze, d.showCrashLoops, d.showCause, d.showHistory,
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	table, err := d.kubectl(ctx, "get", "shipkeeper", "--all-namespaces")
	fmt.Printf("\n$ kubectl get shipkeeper --all-namespaces\n%s\n", table)
	return err
}

func (d *demo) checkCluster(ctx context.Context) error {
	if d.context == "" {
		if _, err := cluster.Current(); err != nil {
			return errors.New("run `make demo`, which starts a cluster; name one of your own with CONTEXT")
		}
		d.repository = cluster.RegistryHost + "/shipkeeper"
	}
	nodes, err := d.kubectl(ctx, "get", "nodes", "--output=go-template={{range .items}}{{if not .spec.taints}}{{.metadata.name}} {{end}}{{end}}")
	if err != nil {
		return err
	}
	if d.nodes = strings.Fields(nodes); len(d.nodes) < 2 {
		return fmt.Errorf("moving a pod needs two nodes without taints, and this cluster has %d", len(d.nodes))
	}
	found, err := d.kubectl(ctx, "get", "--ignore-not-found", "--output=name",
		"customresourcedefinition/taintpolicies.shipkeeper.dev", "namespace/"+install.Namespace, "namespace/"+namespace)
	if found != "" {
		return fmt.Errorf("the demo removes what it installs, so it does not run on a cluster that already has %s", strings.Fields(found)[0])
	}
	return err
}

func (d *demo) install(ctx context.Context) error {
	say("Install", "pushing the operator's image and applying config/default")
	digest, err := d.push(ctx, d.repository+":demo", image.Operator(filepath.Join(d.binaries, "manager")))
	if err != nil {
		return err
	}
	overlay := install.Overlay{Env: map[string]string{}}
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "SHIPKEEPER_") {
			overlay.Env[name] = value
		}
	}
	if d.context == "" {
		overlay.Env["SHIPKEEPER_INSECURE_REGISTRIES"] = cluster.RegistryHost
	}
	if err := overlay.Write(d.binaries, ".", d.repository, digest); err != nil {
		return err
	}
	d.onExit("delete", "--kustomize", d.binaries, "--ignore-not-found")
	d.onExit("delete", "namespace", namespace, "--ignore-not-found")
	if err := d.run(ctx,
		[]string{"apply", "--kustomize", d.binaries},
		[]string{"create", "namespace", namespace},
		[]string{"rollout", "status", "--namespace", install.Namespace, "deployment/" + install.Deployment, "--timeout", patience.String()},
	); err != nil {
		return err
	}
	say("", "the operator is running")
	return nil
}

func (d *demo) push(ctx context.Context, ref string, spec image.Spec) (string, error) {
	spec.Arch = d.arch
	options := []remote.Option{remote.WithContext(ctx)}
	if d.context != "" {
		options = append(options, remote.WithAuthFromKeychain(authn.DefaultKeychain))
	}
	return image.Push(ref, spec, options...)
}

func (d *demo) onExit(args ...string) {
	d.undo = append(d.undo, func(ctx context.Context) error { return d.run(ctx, args) })
}

// cleanUp does nothing on a throwaway cluster, because that whole cluster is deleted afterwards.
func (d *demo) cleanUp(ctx context.Context) error {
	if d.context == "" || d.keep || len(d.undo) == 0 {
		return nil
	}
	fmt.Printf("\nRemoving the demo from %s. Its two tags stay in %s.\n", d.context, d.repository)
	var failures []error
	for i := range d.undo {
		failures = append(failures, d.undo[len(d.undo)-1-i](ctx))
	}
	return errors.Join(failures...)
}

func say(kind, format string, args ...any) {
	fmt.Printf("%-23s%s\n", kind, fmt.Sprintf(format, args...))
}
