// Command manager is the Shipkeeper operator. It reads its flags, sets up the four kinds and runs them.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	_ "time/tzdata" // The image has no time zone files, and an ImageWatch's windows need them.

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"shipkeeper.dev/shipkeeper/controllers"
	"shipkeeper.dev/shipkeeper/internal/operator"
)

// version is set when a release is built.
var version = "devel"

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "shipkeeper:", err)
		os.Exit(1)
	}
}

func run() error {
	var options operator.Options
	var kinds controllers.Options
	flags := flag.NewFlagSet("manager", flag.ContinueOnError)
	options.Bind(flags)
	kinds.Bind(flags)
	config.RegisterFlags(flags)
	switch err := options.Parse(flags, os.Args[1:], os.Getenv); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Printf("Every flag is also an environment variable: --log-level is %s.\n\n", operator.Variable("log-level"))
		flags.SetOutput(os.Stdout)
		flags.PrintDefaults()
		return nil
	case err != nil:
		return err
	case options.Version:
		fmt.Println(version)
		return nil
	}

	logger := logr.FromSlogHandler(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: options.LogLevel, ReplaceAttr: nameDebugLevel}))
	log.SetLogger(logger)
	klog.SetLogger(logger)

	restConfig, err := config.GetConfig()
	if err != nil {
		return fmt.Errorf("finding the cluster: %w", err)
	}
	ctx := signals.SetupSignalHandler()
	go operator.TuneMemory(ctx, options.MemoryLimit)
	env, err := operator.New(ctx, restConfig, options)
	if err != nil {
		return err
	}
	if _, err := controllers.Setup(env, kinds); err != nil {
		return err
	}
	logger.Info("Starting", "version", version, "watched", options.Watched, "adminNamespaces", options.AdminNamespaces)
	return env.Manager.Start(ctx)
}

// nameDebugLevel gives every level below info the name DEBUG. slog would print logr's V(1) as DEBUG+3.
func nameDebugLevel(_ []string, attr slog.Attr) slog.Attr {
	if level, ok := attr.Value.Any().(slog.Level); ok && attr.Key == slog.LevelKey && level < slog.LevelInfo {
		attr.Value = slog.AnyValue(slog.LevelDebug)
	}
	return attr
}
