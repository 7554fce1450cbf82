package manifest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/yaml"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/config/crd"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
)

// PolicyKinds lists the kinds that users write.
var PolicyKinds = []string{
	v1alpha1.KindTaintPolicy, v1alpha1.KindResourceDefaultPolicy, v1alpha1.KindImageWatch, v1alpha1.KindCrashLoopPolicy,
}

var scheme = sync.OnceValue(kubeclient.NewScheme)

// InvalidError lists the reasons for which the API server would reject a policy.
type InvalidError struct {
	document Document
	problems []string
}

// Lines returns a heading, and then a line for each problem.
func (e *InvalidError) Lines() []string {
	lines := []string{fmt.Sprintf("%s: %s %q is invalid:", e.document.Source, e.document.GetKind(), e.document.GetName())}
	for _, problem := range e.problems {
		lines = append(lines, "  "+problem)
	}
	return lines
}

func (e *InvalidError) Error() string { return strings.Join(e.Lines(), "\n") }

// IsPolicy reports whether a document is meant as a policy, even if its kind or its apiVersion is misspelt.
func (d Document) IsPolicy() bool {
	return slices.Contains(PolicyKinds, d.GetKind()) || d.GroupVersionKind().Group == v1alpha1.GroupVersion.Group
}

// Policy returns the policy as the API server would store it, or an error with every reason to reject it. The document must have a
// namespace.
func (d Document) Policy(ctx context.Context) (v1alpha1.Policy, error) {
	if !slices.Contains(PolicyKinds, d.GetKind()) {
		return nil, fmt.Errorf("%s: %q is not a kind of policy: write one of %s", d.Source, d.GetKind(), strings.Join(PolicyKinds, ", "))
	}
	if d.GetAPIVersion() != v1alpha1.GroupVersion.String() {
		return nil, fmt.Errorf("%s: apiVersion is %q: write %s", d.Source, d.GetAPIVersion(), v1alpha1.GroupVersion)
	}
	object := d.DeepCopy().Object
	// The API server ignores the status of a policy that was saved from a cluster.
	delete(object, "status")
	problems, err := defaultAndValidate(ctx, d.GetKind(), object)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", d.Source, err)
	}
	if len(problems) > 0 {
		return nil, &InvalidError{document: d, problems: problems}
	}
	typed, err := scheme().New(d.GroupVersionKind())
	if err != nil {
		return nil, err
	}
	return typed.(v1alpha1.Policy), runtime.DefaultUnstructuredConverter.FromUnstructured(object, typed)
}

// defaultAndValidate follows the API server's steps in the same order: it prunes and defaults the object in place, then validates it.
func defaultAndValidate(ctx context.Context, kind string, object map[string]any) (problems []string, err error) {
	definition, err := schemaOf(kind)
	if err != nil {
		return nil, err
	}
	structural, structuralErr := schema.NewStructural(definition)
	validator, _, validatorErr := validation.NewSchemaValidator(definition)
	meta, _, unknown, metaErr := objectmeta.GetObjectMetaWithOptions(object, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	if err := errors.Join(structuralErr, validatorErr, metaErr); err != nil {
		return nil, err
	}
	unknown = append(unknown, pruning.PruneWithOptions(object, structural, true, schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})...)
	for _, path := range unknown {
		problems = append(problems, fmt.Sprintf("unknown field %q", path))
	}
	if len(problems) > 0 {
		return problems, nil
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(object, structural)
	defaulting.Default(object, structural)

	fieldErrors := slices.Concat(
		apivalidation.ValidateObjectMeta(cmp.Or(meta, &metav1.ObjectMeta{}), true, apivalidation.NameIsDNSSubdomain, field.NewPath("metadata")),
		validation.ValidateCustomResource(nil, object, validator),
		listtype.ValidateListSetsAndMaps(nil, structural, object))
	if len(fieldErrors) == 0 {
		fieldErrors, _ = cel.NewValidator(structural, true, celconfig.PerCallLimit).Validate(ctx, nil, structural, object, nil, celconfig.RuntimeCELCostBudget)
	}
	for _, fieldError := range fieldErrors {
		problems = append(problems, fieldError.Error())
	}
	slices.Sort(problems)
	return problems, nil
}

func schemaOf(kind string) (*apiextensions.JSONSchemaProps, error) {
	files, err := fs.Glob(crd.Bases, "bases/*")
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		data, readErr := crd.Bases.ReadFile(file)
		var definition apiextensionsv1.CustomResourceDefinition
		if err := errors.Join(readErr, yaml.Unmarshal(data, &definition)); err != nil {
			return nil, err
		}
		if definition.Spec.Names.Kind == kind {
			converted := &apiextensions.JSONSchemaProps{}
			return converted, apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(
				definition.Spec.Versions[0].Schema.OpenAPIV3Schema, converted, nil)
		}
	}
	return nil, fmt.Errorf("there is no schema for %s", kind)
}
