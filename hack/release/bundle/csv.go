package bundle

import (
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"time"

	operators "github.com/operator-framework/api/pkg/operators/v1alpha1"
	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"shipkeeper.dev/shipkeeper/hack/release/source"
	"shipkeeper.dev/shipkeeper/hack/release/tree"
)

// completeCSV adds to the generated ClusterServiceVersion what operator-sdk has no flag for. The objects are operator-sdk's input.
func completeCSV(files tree.Files, objects source.Objects, icon []byte, release source.Release) error {
	csv, csvErr := CSV(files)
	base, baseErr := source.One[operators.ClusterServiceVersion](objects, operators.ClusterServiceVersionKind)
	crds, crdsErr := source.All[apiextensions.CustomResourceDefinition](objects, "CustomResourceDefinition")
	if err := errors.Join(csvErr, baseErr, crdsErr); err != nil {
		return err
	}

	// operator-sdk writes the current time, which would change the committed bundle on every run.
	csv.Annotations["createdAt"] = base.Annotations["createdAt"]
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

	// The console lists the kinds in this order. operator-sdk sorts them by name, so restore the order of the base.
	owned := base.Spec.CustomResourceDefinitions.Owned
	for _, crd := range crds {
		i := slices.IndexFunc(owned, func(entry operators.CRDDescription) bool { return entry.Name == crd.Name })
		if i < 0 {
			return fmt.Errorf("the ClusterServiceVersion in config/manifests/bases does not list %s as owned", crd.Name)
		}
		addDescriptors(&owned[i], crd.Spec.Versions[0].Schema.OpenAPIV3Schema)
	}
	csv.Spec.CustomResourceDefinitions.Owned = owned
	return setCSV(files, csv)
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
