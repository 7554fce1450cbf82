package compat

import (
	"context"
	"fmt"
	"go/types"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"

	"shipkeeper.dev/shipkeeper/hack/release/source"
	"shipkeeper.dev/shipkeeper/hack/release/tree"
)

// Check compares two source trees, and lists the changes to the CRDs and to api/ that break users of the released tree.
func Check(ctx context.Context, releasedDir, currentDir string) ([]string, error) {
	released, err := load(ctx, releasedDir)
	if err != nil {
		return nil, err
	}
	current, err := load(ctx, currentDir)
	if err != nil {
		return nil, err
	}
	breaks := CRDs(released.crds, current.crds)
	for _, change := range apidiff.ModuleChanges(released.api, current.api).Changes {
		if !change.Compatible {
			breaks = append(breaks, "Go API: "+change.Message)
		}
	}
	return breaks, nil
}

type apiDefinition struct {
	crds []crd
	api  *apidiff.Module
}

func load(ctx context.Context, dir string) (apiDefinition, error) {
	var loaded apiDefinition
	files, err := tree.Read(filepath.Join(dir, "config", "crd", "bases"))
	if err != nil {
		return loaded, err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		objects, err := source.Parse(files[name])
		if err != nil {
			return loaded, fmt.Errorf("reading %s in %s: %w", name, dir, err)
		}
		crds, err := source.All[crd](objects, "CustomResourceDefinition")
		if err != nil {
			return loaded, err
		}
		loaded.crds = append(loaded.crds, crds...)
	}

	found, err := packages.Load(&packages.Config{Context: ctx, Dir: dir, Mode: packages.NeedName | packages.NeedTypes | packages.NeedModule}, "./api/...")
	if err != nil {
		return loaded, fmt.Errorf("loading api/ in %s: %w", dir, err)
	}
	loaded.api = &apidiff.Module{Packages: make([]*types.Package, len(found))}
	for i, pkg := range found {
		if len(pkg.Errors) > 0 {
			return loaded, fmt.Errorf("loading api/ in %s: %w", dir, pkg.Errors[0])
		}
		loaded.api.Path, loaded.api.Packages[i] = pkg.Module.Path, pkg.Types
	}
	return loaded, nil
}
