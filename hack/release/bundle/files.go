package bundle

import (
	"fmt"

	operators "github.com/operator-framework/api/pkg/operators/v1alpha1"
	"sigs.k8s.io/yaml"

	"shipkeeper.dev/shipkeeper/hack/release/source"
	"shipkeeper.dev/shipkeeper/hack/release/tree"
)

const (
	csvFile         = "manifests/" + source.Package + ".clusterserviceversion.yaml"
	annotationsFile = "metadata/annotations.yaml"
	scorecardFile   = "tests/scorecard/config.yaml"

	channelsLabel       = "operators.operatorframework.io.bundle.channels.v1"
	defaultChannelLabel = "operators.operatorframework.io.bundle.channel.default.v1"
)

// metadata is the content of annotationsFile.
type metadata struct {
	Annotations map[string]string `json:"annotations"`
}

// CSV returns a bundle's ClusterServiceVersion.
func CSV(files tree.Files) (*operators.ClusterServiceVersion, error) {
	objects, err := source.Parse(files[csvFile])
	if err != nil {
		return nil, fmt.Errorf("reading the bundle's %s: %w", csvFile, err)
	}
	return source.One[operators.ClusterServiceVersion](objects, operators.ClusterServiceVersionKind)
}

func setCSV(files tree.Files, csv *operators.ClusterServiceVersion) error {
	manifest, err := source.Manifest(csv)
	if err != nil {
		return err
	}
	return tree.AddYAML(files, csvFile, manifest)
}

// Annotations returns a bundle's metadata, which is also the labels of its image.
func Annotations(files tree.Files) (map[string]string, error) {
	var parsed metadata
	if err := yaml.Unmarshal(files[annotationsFile], &parsed); err != nil {
		return nil, fmt.Errorf("reading the bundle's %s: %w", annotationsFile, err)
	}
	return parsed.Annotations, nil
}

// Channels returns the channels that a bundle was generated for.
func Channels(files tree.Files) (source.Channels, error) {
	annotations, err := Annotations(files)
	if err != nil {
		return source.Channels{}, err
	}
	channels, err := source.ParseChannels(annotations[channelsLabel], annotations[defaultChannelLabel])
	if err != nil {
		return channels, fmt.Errorf("reading the bundle's %s: %w", annotationsFile, err)
	}
	return channels, nil
}
