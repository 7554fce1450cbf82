package bundle

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/operator-framework/api/pkg/lib/version"
	operators "github.com/operator-framework/api/pkg/operators/v1alpha1"
	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"shipkeeper.dev/shipkeeper/hack/release/source"
	"shipkeeper.dev/shipkeeper/hack/release/tree"
)

// newCSV completes the hand-written ClusterServiceVersion among the objects, from the other objects.
func newCSV(objects source.Objects, icon []byte, release source.Release) (*operators.ClusterServiceVersion, error) {
	csv, err := source.One[operators.ClusterServiceVersion](objects, operators.ClusterServiceVersionKind)
	if err != nil {
		return nil, err
	}
	csv.Name, csv.Spec.Version = source.CSVName(release.Version), version.OperatorVersion{Version: release.Version}
	// Until a release is published, createdAt keeps the value of the base, so that the committed bundle is reproducible.
	if !release.CreatedAt.IsZero() {
		csv.Annotations["createdAt"] = release.CreatedAt.UTC().Format(time.RFC3339)
	}
	csv.Annotations["containerImage"] = release.OperatorImage
	csv.Annotations["olm.skipRange"] = source.SkipRange(release.Version)
	for _, architecture := range release.Architectures {
		csv.Labels["operatorframework.io/arch."+architecture] = "supported"
	}
	csv.Spec.Icon = []operators.Icon{{Data: base64.StdEncoding.EncodeToString(icon), MediaType: "image/svg+xml"}}
	csv.Spec.RelatedImages = append(csv.Spec.RelatedImages, operators.RelatedImage{Name: "manager", Image: release.OperatorImage})
	applyCredits(csv, release.Credits)
	return csv, errors.Join(describeOwnedCRDs(csv, objects), addInstallStrategy(csv, objects))
}

// describeOwnedCRDs gives each CRD its descriptors and its example.
func describeOwnedCRDs(csv *operators.ClusterServiceVersion, objects source.Objects) error {
	crds, err := source.All[apiextensions.CustomResourceDefinition](objects, "CustomResourceDefinition")
	if err != nil {
		return err
	}
	owned := csv.Spec.CustomResourceDefinitions.Owned
	var examples source.Objects
	for _, crd := range crds {
		i := slices.IndexFunc(owned, func(entry operators.CRDDescription) bool { return entry.Name == crd.Name })
		if i < 0 {
			return fmt.Errorf("the ClusterServiceVersion in config/manifests/bases does not list %s as owned", crd.Name)
		}
		addDescriptors(&owned[i], crd.Spec.Versions[0].Schema.OpenAPIV3Schema)
		examples = append(examples, objects.OfKind(crd.Spec.Names.Kind)...)
	}
	encoded, err := json.MarshalIndent(examples, "", "  ")
	csv.Annotations["alm-examples"] = string(encoded)
	return err
}

// SetCredits names the maintainer and the repository in a generated bundle. It fails if the bundle then has no maintainer,
// because OperatorHub requires one.
func SetCredits(files tree.Files, credits source.Credits) error {
	csv, err := CSV(files)
	if err != nil {
		return err
	}
	applyCredits(csv, credits)
	if len(csv.Spec.Maintainers) == 0 {
		return errors.New("OperatorHub needs a maintainer, and the bundle names none: set MAINTAINER='Name <address>'")
	}
	return setCSV(files, csv)
}

func applyCredits(csv *operators.ClusterServiceVersion, credits source.Credits) {
	if maintainer := credits.Maintainer; maintainer != nil {
		csv.Spec.Maintainers = []operators.Maintainer{{Name: maintainer.Name, Email: maintainer.Address}}
	}
	if credits.Repository != "" {
		csv.Annotations["repository"] = credits.Repository
		csv.Spec.Links = []operators.AppLink{{Name: "Source and documentation", URL: credits.Repository}}
	}
}
