package compat

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"k8s.io/apimachinery/pkg/util/sets"
)

// interfaces lists what users depend on besides the API. Each function returns one line for each flag, metric or value
// of a source tree, so a breaking change shows as a missing line.
var interfaces = []struct {
	name string
	list func(ctx context.Context, dir string) ([]string, error)
}{
	{"operator", operatorSettings},
	{"plugin", pluginCommands},
	{"metrics", metrics},
	{"chart", chartValues},
	{"kustomize", kustomizations},
}

// Interfaces compares two source trees, and lists the flags, variables, plugin commands, metrics, chart values and
// kustomizations that the released one has and the current one lacks.
func Interfaces(ctx context.Context, releasedDir, currentDir string) ([]string, error) {
	var breaks []string
	for _, part := range interfaces {
		released, err := part.list(ctx, releasedDir)
		if err != nil {
			return nil, fmt.Errorf("reading the last release's %s: %w", part.name, err)
		}
		if len(released) == 0 {
			return nil, fmt.Errorf("found nothing to compare in the last release's %s, in %s", part.name, releasedDir)
		}
		current, err := part.list(ctx, currentDir)
		if err != nil {
			return nil, fmt.Errorf("reading the %s: %w", part.name, err)
		}
		for _, gone := range sets.List(sets.New(released...).Delete(current...)) {
			breaks = append(breaks, fmt.Sprintf("%s: %s is gone", part.name, gone))
		}
	}
	return breaks, nil
}

func chartValues(_ context.Context, dir string) ([]string, error) {
	type valueSchema struct {
		Properties map[string]*valueSchema `json:"properties"`
	}
	text, err := os.ReadFile(filepath.Join(dir, "charts", "shipkeeper", "values.schema.json"))
	if err != nil {
		return nil, err
	}
	var root valueSchema
	if err := json.Unmarshal(text, &root); err != nil {
		return nil, fmt.Errorf("values.schema.json: %w", err)
	}
	var found []string
	var walk func(prefix string, schema *valueSchema)
	walk = func(prefix string, schema *valueSchema) {
		for name, child := range schema.Properties {
			found = append(found, "the value "+prefix+name)
			if child != nil {
				walk(prefix+name+".", child)
			}
		}
	}
	walk("", &root)
	return found, nil
}

// kustomizations lists the folders that a user's kustomization can name.
func kustomizations(_ context.Context, dir string) ([]string, error) {
	var found []string
	for _, pattern := range []string{"config/*/kustomization.yaml", "config/components/*/kustomization.yaml"} {
		files, err := fs.Glob(os.DirFS(dir), pattern)
		if err != nil {
			return nil, err
		}
		found = append(found, files...)
	}
	return found, nil
}
