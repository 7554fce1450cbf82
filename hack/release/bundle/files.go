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
)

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
	var metadata struct {
		Annotations map[string]string `json:"annotations"`
	}
	if err := yaml.Unmarshal(files[annotationsFile], &metadata); err != nil {
		return nil, fmt.Errorf("reading the bundle's %s: %w", annotationsFile, err)
	}
	return metadata.Annotations, nil
}

// Channels returns the channels that a bundle was generated for.
func Channels(files tree.Files) (source.Channels, error) {
	annotations, err := Annotations(files)
	if err != nil {
		return source.Channels{}, err
	}
	const prefix = "operators.operatorframework.io.bundle."
	channels, err := source.ParseChannels(annotations[prefix+"channels.v1"], annotations[prefix+"channel.default.v1"])
	if err != nil {
		return channels, fmt.Errorf("reading the bundle's %s: %w", annotationsFile, err)
	}
	return channels, nil
}
