// Command release makes the bundle, the catalog and the chart from config/, and publishes them.
// The targets in hack/make run it from the repository's root, with their variables in its environment.
// It writes generated files in the checkout. Only publish and community-operator contact a registry.
package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
)

var commands = map[string]func(context.Context, settings) error{
	"bundle":             writeBundle,
	"catalog":            writeCatalog,
	"image-catalog":      writeImageCatalog,
	"chart":              writeChart,
	"installer":          writeInstaller,
	"chart-package":      writeChartPackage,
	"publish":            publishRelease,
	"community-operator": writeCommunityOperator,
	"check-compatible":   checkCompatible,
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

func run(arguments []string) error {
	if len(arguments) != 1 || commands[arguments[0]] == nil {
		return fmt.Errorf("give one command of %v", slices.Sorted(maps.Keys(commands)))
	}
	settings, err := readSettings(os.Getenv)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	return commands[arguments[0]](ctx, settings)
}
