package catalog

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"shipkeeper.dev/shipkeeper/hack/release/bundle"
	"shipkeeper.dev/shipkeeper/hack/release/source"
	"shipkeeper.dev/shipkeeper/hack/release/tree"
)

// Render returns the files of a catalog that holds these releases and a new bundle, as the head of the bundle's channels.
// It reads the bundle from its files, so bundleImage need not exist yet.
func (c Catalog) Render(bundleFiles tree.Files, bundleImage string) (tree.Files, error) {
	csv, csvErr := bundle.CSV(bundleFiles)
	channels, channelsErr := bundle.Channels(bundleFiles)
	if err := errors.Join(csvErr, channelsErr); err != nil {
		return nil, err
	}
	if err := c.CheckNext(csv.Spec.Version.Version); err != nil {
		return nil, err
	}
	if len(csv.Spec.Icon) == 0 {
		return nil, errors.New("the bundle has no icon: run `make bundle`")
	}
	entry, err := tree.YAML(newBundleEntry(csv, bundleImage))
	if err != nil {
		return nil, err
	}
	releases := append(slices.Clone(c), Release{Version: csv.Spec.Version.Version, channels: channels.Names, entry: entry})
	if !slices.ContainsFunc(releases, func(r Release) bool { return slices.Contains(r.channels, channels.Default) }) {
		return nil, fmt.Errorf("no release is in the default channel %q: add it to CHANNELS, or change DEFAULT_CHANNEL", channels.Default)
	}

	files := tree.Files{}
	for _, release := range releases {
		files[path.Join(source.Package, "v"+release.Version.String()+".yaml")] = release.entry
	}
	return files, errors.Join(
		tree.AddYAML(files, path.Join(source.Package, channelFile), releases.channels()...),
		tree.AddYAML(files, path.Join(source.Package, "package.yaml"), packageEntry{
			Schema: "olm.package", Name: source.Package, DefaultChannel: channels.Default,
			Description: csv.Annotations["description"], Icon: csv.Spec.Icon[0],
		}),
	)
}
