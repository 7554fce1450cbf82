package catalog

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"k8s.io/apimachinery/pkg/util/yaml"

	"shipkeeper.dev/shipkeeper/hack/release/source"
)

const channelFile = "channel.yaml"

// channel is an olm.channel document. It is written here because opm's semver template names the channels itself
// and writes no skipRange.
type channel struct {
	Schema  string         `json:"schema"`
	Package string         `json:"package"`
	Name    string         `json:"name"`
	Entries []channelEntry `json:"entries"`
}

type channelEntry struct {
	Name      string `json:"name"`
	Replaces  string `json:"replaces,omitempty"`
	SkipRange string `json:"skipRange"`
}

// channels returns the upgrade graph. A release replaces the previous one in its channel, and any older one can upgrade to it.
func (c Catalog) channels() []channel {
	var names []string
	for _, release := range c {
		names = append(names, release.channels...)
	}
	slices.Sort(names)

	var channels []channel
	for _, name := range slices.Compact(names) {
		var entries []channelEntry
		var previous string
		for _, release := range c {
			if slices.Contains(release.channels, name) {
				csv := source.CSVName(release.Version)
				entries = append(entries, channelEntry{Name: csv, Replaces: previous, SkipRange: source.SkipRange(release.Version)})
				previous = csv
			}
		}
		channels = append(channels, channel{Schema: "olm.channel", Package: source.Package, Name: name, Entries: entries})
	}
	return channels
}

// parseChannels maps the name of each ClusterServiceVersion to the channels that list it.
func parseChannels(stream []byte) (map[string][]string, error) {
	channelsOf := map[string][]string{}
	decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(stream))
	for {
		var document channel
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return channelsOf, nil
		} else if err != nil {
			return nil, err
		}
		for _, entry := range document.Entries {
			channelsOf[entry.Name] = append(channelsOf[entry.Name], document.Name)
		}
	}
}
