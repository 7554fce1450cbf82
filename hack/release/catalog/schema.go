package catalog

import (
	"strings"

	operators "github.com/operator-framework/api/pkg/operators/v1alpha1"

	"shipkeeper.dev/shipkeeper/hack/release/source"
)

// These types mirror opm's, so that the catalog can be generated where opm cannot be built.
// `opm validate` checks the result before anything is published.

type packageEntry struct {
	Schema         string         `json:"schema"`
	Name           string         `json:"name"`
	DefaultChannel string         `json:"defaultChannel"`
	Description    string         `json:"description"`
	Icon           operators.Icon `json:"icon"`
}

type bundleEntry struct {
	Schema        string                   `json:"schema"`
	Package       string                   `json:"package"`
	Name          string                   `json:"name"`
	Image         string                   `json:"image"`
	Properties    []property               `json:"properties"`
	RelatedImages []operators.RelatedImage `json:"relatedImages"`
}

type property struct {
	Type string `json:"type"`
	// Value's shape depends on Type.
	Value any `json:"value"`
}

// csvMetadata is what OperatorHub shows before the bundle is pulled. It needs OpenShift 4.17 or later.
type csvMetadata struct {
	Annotations     map[string]string                   `json:"annotations"`
	Labels          map[string]string                   `json:"labels"`
	CRDDescriptions operators.CustomResourceDefinitions `json:"crdDescriptions"`
	Description     string                              `json:"description"`
	DisplayName     string                              `json:"displayName"`
	InstallModes    []operators.InstallMode             `json:"installModes"`
	Keywords        []string                            `json:"keywords"`
	Links           []operators.AppLink                 `json:"links,omitempty"`
	Maintainers     []operators.Maintainer              `json:"maintainers,omitempty"`
	Maturity        string                              `json:"maturity"`
	MinKubeVersion  string                              `json:"minKubeVersion"`
	Provider        operators.AppLink                   `json:"provider"`
}

func newBundleEntry(csv *operators.ClusterServiceVersion, image string) bundleEntry {
	entry := bundleEntry{
		Schema: "olm.bundle", Package: source.Package, Name: csv.Name, Image: image,
		RelatedImages: append([]operators.RelatedImage{{Name: "bundle", Image: image}}, csv.Spec.RelatedImages...),
		Properties: []property{
			{"olm.package", map[string]string{"packageName": source.Package, "version": csv.Spec.Version.String()}},
		},
	}
	crds := csv.Spec.CustomResourceDefinitions.DeepCopy()
	for i, owned := range crds.Owned {
		_, group, _ := strings.Cut(owned.Name, ".")
		entry.Properties = append(entry.Properties,
			property{"olm.gvk", map[string]string{"group": group, "kind": owned.Kind, "version": owned.Version}})
		// The console takes its forms from the installed CSV, so the catalog need not repeat them for every release.
		crds.Owned[i].SpecDescriptors, crds.Owned[i].StatusDescriptors = nil, nil
	}
	entry.Properties = append(entry.Properties, property{"olm.csv.metadata", csvMetadata{
		Annotations:     csv.Annotations,
		Labels:          csv.Labels,
		CRDDescriptions: *crds,
		Description:     csv.Spec.Description,
		DisplayName:     csv.Spec.DisplayName,
		InstallModes:    csv.Spec.InstallModes,
		Keywords:        csv.Spec.Keywords,
		Links:           csv.Spec.Links,
		Maintainers:     csv.Spec.Maintainers,
		Maturity:        csv.Spec.Maturity,
		MinKubeVersion:  csv.Spec.MinKubeVersion,
		Provider:        csv.Spec.Provider,
	}})
	return entry
}
