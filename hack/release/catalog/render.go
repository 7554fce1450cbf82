package catalog

import (
	"context"
	"encoding/base64"
	"errors"
	"os"
	"path"
	"slices"

	operators "github.com/operator-framework/api/pkg/operators/v1alpha1"

	"shipkeeper.dev/shipkeeper/hack/release/bundle"
	"shipkeeper.dev/shipkeeper/hack/release/command"
	"shipkeeper.dev/shipkeeper/hack/release/source"
	"shipkeeper.dev/shipkeeper/hack/release/tree"
)

// Render returns the files of a validated catalog that holds these releases and a new bundle, as the head of the bundle's channels.
// opm reads the bundle from its files, so bundleImage need not exist yet.
func (c Catalog) Render(ctx context.Context, opm string, bundleFiles tree.Files, bundleImage string) (tree.Files, error) {
	csv, csvErr := bundle.CSV(bundleFiles)
	channels, channelsErr := bundle.Channels(bundleFiles)
	if err := errors.Join(csvErr, channelsErr); err != nil {
		return nil, err
	}
	if err := c.CheckNext(csv.Spec.Version.Version); err != nil {
		return nil, err
	}
	// The entry holds the CSV's metadata in place of every manifest, which needs OpenShift 4.17 or later.
	entry, entryErr := runOPM(ctx, opm, bundleFiles, "render", ".", "--output=yaml",
		"--alpha-image-ref-template", bundleImage, "--migrate-level=bundle-object-to-csv-metadata")
	packageDocument, packageErr := renderPackage(ctx, opm, csv, channels.Default)
	if err := errors.Join(entryErr, packageErr); err != nil {
		return nil, err
	}

	releases := append(slices.Clone(c), Release{Version: csv.Spec.Version.Version, channels: channels.Names, entry: entry})
	files := tree.Files{path.Join(source.Package, "package.yaml"): packageDocument}
	for _, release := range releases {
		files[path.Join(source.Package, "v"+release.Version.String()+".yaml")] = release.entry
	}
	if err := tree.AddYAML(files, path.Join(source.Package, channelFile), releases.channels()...); err != nil {
		return nil, err
	}
	_, err := runOPM(ctx, opm, files, "validate", ".")
	return files, err
}

func renderPackage(ctx context.Context, opm string, csv *operators.ClusterServiceVersion, defaultChannel string) ([]byte, error) {
	if len(csv.Spec.Icon) == 0 {
		return nil, errors.New("the bundle has no icon: run `make bundle`")
	}
	icon, err := base64.StdEncoding.DecodeString(csv.Spec.Icon[0].Data)
	if err != nil {
		return nil, err
	}
	return runOPM(ctx, opm, tree.Files{"icon": icon, "description": []byte(csv.Annotations["description"])},
		"init", source.Package, "--output=yaml", "--icon=icon", "--description=description", "--default-channel", defaultChannel)
}

// runOPM runs opm in a temporary directory that holds the files.
func runOPM(ctx context.Context, opm string, files tree.Files, arguments ...string) ([]byte, error) {
	dir, err := files.WriteTemp()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	return command.OutputIn(ctx, dir, nil, opm, arguments...)
}
