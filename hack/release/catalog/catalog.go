// Package catalog keeps the file-based catalog: one file for each release, and the upgrade graph made from them.
package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	operators "github.com/operator-framework/api/pkg/operators/v1alpha1"
	"sigs.k8s.io/yaml"

	"shipkeeper.dev/shipkeeper/hack/release/bundle"
	"shipkeeper.dev/shipkeeper/hack/release/source"
	"shipkeeper.dev/shipkeeper/hack/release/tree"
)

// Release is a version in the catalog.
type Release struct {
	Version semver.Version
	// BundleImage is a reference by digest once the version is published, and a placeholder with a tag until then.
	BundleImage string
	file        []byte
}

// Catalog lists releases, oldest first.
type Catalog []Release

func (r Release) isPlaceholder() bool { return !strings.Contains(r.BundleImage, "@") }

// Load returns the published releases of the catalog in dir, which need not exist.
func Load(dir string) (Catalog, error) {
	all, err := loadAll(dir)
	return slices.DeleteFunc(all, Release.isPlaceholder), err
}

// Placeholders returns the entries that stay in a catalog with no published release when the entry for next is written:
// those of earlier versions, up to the last recorded release. A version that was never released is dropped.
func Placeholders(dir string, lastRelease, next semver.Version) (Catalog, error) {
	all, err := loadAll(dir)
	return slices.DeleteFunc(all, func(r Release) bool { return r.Version.GT(lastRelease) || r.Version.GTE(next) }), err
}

func loadAll(dir string) (Catalog, error) {
	files, err := tree.Read(filepath.Join(dir, source.Package))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var catalog Catalog
	for name, content := range files {
		version, err := semver.Parse(strings.TrimSuffix(strings.TrimPrefix(name, "v"), ".yaml"))
		if err != nil {
			continue
		}
		var entry struct {
			Image string `json:"image"`
		}
		if err := yaml.Unmarshal(content, &entry); err != nil {
			return nil, fmt.Errorf("reading %s in %s: %w", name, dir, err)
		}
		catalog = append(catalog, Release{Version: version, BundleImage: entry.Image, file: content})
	}
	slices.SortFunc(catalog, func(a, b Release) int { return a.Version.Compare(b.Version) })
	return catalog, nil
}

// Find returns a published version.
func (c Catalog) Find(version semver.Version) (Release, bool) {
	i := slices.IndexFunc(c, func(release Release) bool { return release.Version.EQ(version) })
	if i < 0 {
		return Release{}, false
	}
	return c[i], true
}

// Admits tells why a version cannot be the next one.
func (c Catalog) Admits(version semver.Version) error {
	if _, published := c.Find(version); published {
		return fmt.Errorf("version %s is already published: choose a new VERSION", version)
	}
	if len(c) > 0 && version.LT(c[len(c)-1].Version) {
		return fmt.Errorf("version %s is below the last release, %s: choose a higher VERSION", version, c[len(c)-1].Version)
	}
	return nil
}

// With returns the catalog's files once a bundle has been added as the channel's head.
func (c Catalog) With(csv *operators.ClusterServiceVersion, bundleImage string) (tree.Files, error) {
	if err := c.Admits(csv.Spec.Version.Version); err != nil {
		return nil, err
	}
	head, err := yaml.Marshal(newBundleEntry(csv, bundleImage))
	if err != nil {
		return nil, err
	}

	files := tree.Files{}
	channel := channelEntry{Schema: "olm.channel", Package: source.Package, Name: bundle.Channel}
	var previous string
	for _, release := range append(slices.Clone(c), Release{Version: csv.Spec.Version.Version, file: head}) {
		name := source.CSVName(release.Version)
		channel.Entries = append(channel.Entries, edge{Name: name, Replaces: previous, SkipRange: source.SkipRange(release.Version)})
		files[path.Join(source.Package, "v"+release.Version.String()+".yaml")] = release.file
		previous = name
	}
	return files, errors.Join(
		tree.AddYAML(files, path.Join(source.Package, "channel.yaml"), channel),
		tree.AddYAML(files, path.Join(source.Package, "package.yaml"), packageEntry{
			Schema: "olm.package", Name: source.Package, DefaultChannel: bundle.Channel,
			Description: csv.Annotations["description"], Icon: csv.Spec.Icon[0],
		}),
	)
}

// Save makes files, as With returned them, the package's part of the catalog in dir.
func Save(files tree.Files, dir string) error {
	if err := (tree.Files{}).Replace(filepath.Join(dir, source.Package)); err != nil {
		return err
	}
	return files.Write(dir)
}
