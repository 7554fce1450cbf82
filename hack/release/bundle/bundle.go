// Package bundle makes the OLM bundle from config/.
package bundle

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	operators "github.com/operator-framework/api/pkg/operators/v1alpha1"

	"shipkeeper.dev/shipkeeper/hack/release/source"
	"shipkeeper.dev/shipkeeper/hack/release/tree"
)

// Channel is the package's only channel.
const Channel = "stable"

const (
	csvFile       = "manifests/" + source.Package + ".clusterserviceversion.yaml"
	scorecardFile = "tests/scorecard/config.yaml"
)

// Labels are the bundle image's labels, and the annotations in its metadata.
var Labels = map[string]string{
	"operators.operatorframework.io.bundle.mediatype.v1":       "registry+v1",
	"operators.operatorframework.io.bundle.manifests.v1":       "manifests/",
	"operators.operatorframework.io.bundle.metadata.v1":        "metadata/",
	"operators.operatorframework.io.bundle.package.v1":         source.Package,
	"operators.operatorframework.io.bundle.channels.v1":        Channel,
	"operators.operatorframework.io.bundle.channel.default.v1": Channel,
	"operators.operatorframework.io.test.mediatype.v1":         "scorecard+v1",
	"operators.operatorframework.io.test.config.v1":            "tests/scorecard/",
	// The first OpenShift on Kubernetes 1.30, and all later ones.
	"com.redhat.openshift.versions": "v4.17",
}

// Input is what a bundle is made from.
type Input struct {
	Objects, Samples source.Objects
	Icon, Scorecard  []byte
}

// Load reads the input from the config directory.
func Load(ctx context.Context, kustomize, config string) (Input, error) {
	objects, buildErr := source.Build(ctx, kustomize, filepath.Join(config, "manifests"))
	icon, iconErr := os.ReadFile(filepath.Join(config, "manifests", "icon.svg"))
	scorecard, scorecardErr := os.ReadFile(filepath.Join(config, "scorecard", "config.yaml"))
	files, samplesErr := tree.Read(filepath.Join(config, "samples"))
	if err := errors.Join(buildErr, iconErr, scorecardErr, samplesErr); err != nil {
		return Input{}, err
	}
	// A kind's example is the sample named after it. The internal kind has none, so config/manifests holds one.
	input := Input{Objects: objects, Samples: objects.OfKind("WorkloadRecord"), Icon: icon, Scorecard: scorecard}
	for _, crd := range objects.OfKind("CustomResourceDefinition") {
		name := source.Text(crd, "spec", "names", "singular") + ".yaml"
		samples, err := source.Parse(files[name])
		if err != nil {
			return Input{}, fmt.Errorf("reading the sample %s: %w", name, err)
		}
		input.Samples = append(input.Samples, samples...)
	}
	return input, nil
}

// Build returns the bundle's files.
func Build(input Input, release source.Release) (tree.Files, error) {
	csv, err := clusterServiceVersion(input, release)
	if err != nil {
		return nil, err
	}
	files := tree.Files{
		scorecardFile: bytes.ReplaceAll(input.Scorecard, []byte(source.ImageTagBase+"-scorecard"), []byte(release.ScorecardImage)),
	}
	errs := []error{
		putCSV(files, csv),
		tree.AddYAML(files, "metadata/annotations.yaml", map[string]map[string]string{"annotations": Labels}),
	}
	for _, object := range standalone(input.Objects) {
		object = object.DeepCopy()
		object.SetNamespace("")
		name := fmt.Sprintf("manifests/%s.%s.yaml", object.GetName(), strings.ToLower(object.GetKind()))
		errs = append(errs, tree.AddYAML(files, name, object))
	}
	return files, errors.Join(errs...)
}

// standalone returns what the bundle carries beside the CSV. OLM makes the rest itself: the account, its roles and the webhooks' Service.
func standalone(objects source.Objects) source.Objects {
	kept := slices.Concat(objects.OfKind("CustomResourceDefinition", "ConfigMap", "PodDisruptionBudget"),
		// OLM v0 adds the CRDs to admin, edit and view by itself. OLM v1 does not.
		objects.Named("shipkeeper-edit"), objects.Named("shipkeeper-view"))
	for _, object := range objects.OfKind("Service", "ClusterRole") {
		if strings.Contains(object.GetName(), "metrics") && !strings.Contains(object.GetName(), "auth") {
			kept = append(kept, object)
		}
	}
	return kept
}

// CSV returns a bundle's ClusterServiceVersion.
func CSV(files tree.Files) (*operators.ClusterServiceVersion, error) {
	objects, err := source.Parse(files[csvFile])
	if err != nil {
		return nil, err
	}
	return source.One[operators.ClusterServiceVersion](objects, operators.ClusterServiceVersionKind)
}

// Credit names the maintainer and the repository in a bundle that is already built. OperatorHub asks for a maintainer.
func Credit(files tree.Files, credits source.Credits) error {
	csv, err := CSV(files)
	if err != nil {
		return err
	}
	credit(csv, credits)
	if len(csv.Spec.Maintainers) == 0 {
		return errors.New("OperatorHub needs a maintainer, and the bundle names none: set MAINTAINER='Name <address>'")
	}
	return putCSV(files, csv)
}

func putCSV(files tree.Files, csv *operators.ClusterServiceVersion) error {
	manifest, err := source.Manifest(csv)
	if err != nil {
		return err
	}
	return tree.AddYAML(files, csvFile, manifest)
}

// Dockerfile builds the bundle's image from the directory bundle/, for those who use a container engine.
func Dockerfile() []byte {
	text := []byte("# Generated by `make bundle`.\nFROM scratch\n\n")
	for _, key := range slices.Sorted(maps.Keys(Labels)) {
		text = fmt.Appendf(text, "LABEL %s=%s\n", key, Labels[key])
	}
	return append(text, "\nCOPY bundle/manifests /manifests/\nCOPY bundle/metadata /metadata/\nCOPY bundle/tests /tests/\n"...)
}
