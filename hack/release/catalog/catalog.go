// Package catalog maintains the file-based catalog. opm renders the package and each release's entry, and validates the result.
// This package adds the upgrade graph. It reads and writes the catalog's directory and temporary ones, and uses no network.
package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	"sigs.k8s.io/yaml"

	"shipkeeper.dev/shipkeeper/hack/release/source"
	"shipkeeper.dev/shipkeeper/hack/release/tree"
)

// Release is a version in the catalog.
type Release struct {
	Version semver.Version
	// BundleImage is a reference by digest once the version is published, and a placeholder with a tag until then.
	BundleImage string
	channels    []string
	// entry is the release's olm.bundle document. It never changes once the release is published.
	entry []byte
}

// Catalog lists releases, oldest first.
type Catalog []Release

// Load reads the catalog in dir, which need not exist.
func Load(dir string) (Catalog, error) {
	files, err := tree.Read(filepath.Join(dir, source.Package))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	channelsOf, err := parseChannels(files[channelFile])
	if err != nil {
		return nil, fmt.Errorf("reading %s in %s: %w", channelFile, dir, err)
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
		if entry.Image == "" {
			return nil, fmt.Errorf("%s in %s names no bundle image: restore it from Git", name, dir)
		}
		catalog = append(catalog, Release{Version: version, BundleImage: entry.Image, channels: channelsOf[source.CSVName(version)], entry: content})
	}
	slices.SortFunc(catalog, func(a, b Release) int { return a.Version.Compare(b.Version) })
	return catalog, nil
}

// Save replaces the package's part of the catalog in dir with the files that Render returned.
func Save(files tree.Files, dir string) error {
	if err := os.RemoveAll(filepath.Join(dir, source.Package)); err != nil {
		return err
	}
	return files.Write(dir)
}

// Published returns the releases whose bundle image has been pushed.
func (c Catalog) Published() Catalog {
	return slices.DeleteFunc(slices.Clone(c), func(r Release) bool { return !strings.Contains(r.BundleImage, "@") })
}

// Before returns the releases that are older than a version.
func (c Catalog) Before(version semver.Version) Catalog {
	return slices.DeleteFunc(slices.Clone(c), func(r Release) bool { return r.Version.GTE(version) })
}

// UpTo returns the releases that are not newer than a version.
func (c Catalog) UpTo(version semver.Version) Catalog {
	return slices.DeleteFunc(slices.Clone(c), func(r Release) bool { return r.Version.GT(version) })
}

// Find returns the release with the given version.
func (c Catalog) Find(version semver.Version) (Release, bool) {
	i := slices.IndexFunc(c, func(release Release) bool { return release.Version.EQ(version) })
	if i < 0 {
		return Release{}, false
	}
	return c[i], true
}

// CheckNext returns an error unless the version is newer than every release.
func (c Catalog) CheckNext(version semver.Version) error {
	if _, published := c.Find(version); published {
		return fmt.Errorf("version %s is already published: choose a new VERSION", version)
	}
	if len(c) > 0 && version.LT(c[len(c)-1].Version) {
		return fmt.Errorf("version %s is below the last release, %s: choose a higher VERSION", version, c[len(c)-1].Version)
	}
	return nil
}
