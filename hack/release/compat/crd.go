// Package compat finds the changes that would break the users of an earlier release.
// It reads two source trees, and builds and runs their programs in each tree's bin folder.
package compat

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

type (
	crd    = apiextensions.CustomResourceDefinition
	schema = apiextensions.JSONSchemaProps
)

// CRDs lists the changes after which a stored object could be refused, lose a field or mean something else.
// It also lists every change that OLM v1's CRD upgrade safety check refuses, which includes some that only allow more.
func CRDs(released, current []crd) []string {
	var breaks []string
	for _, before := range released {
		i := slices.IndexFunc(current, func(after crd) bool { return after.Name == before.Name })
		if i < 0 {
			breaks = append(breaks, before.Name+": removed")
			continue
		}
		for _, found := range compareSpecs(before.Spec, current[i].Spec) {
			breaks = append(breaks, before.Name+": "+found)
		}
	}
	return breaks
}

func compareSpecs(before, after apiextensions.CustomResourceDefinitionSpec) []string {
	var breaks []string
	if before.Scope != after.Scope {
		breaks = append(breaks, "scope changed")
	}
	if before.Names.Kind != after.Names.Kind || !subset(before.Names.ShortNames, after.Names.ShortNames) ||
		!subset(before.Names.Categories, after.Names.Categories) {
		breaks = append(breaks, "kind, short name or category removed")
	}
	for _, version := range before.Versions {
		i := slices.IndexFunc(after.Versions, func(other apiextensions.CustomResourceDefinitionVersion) bool {
			return other.Name == version.Name && (other.Served || !version.Served)
		})
		if i < 0 {
			breaks = append(breaks, version.Name+" is no longer served")
			continue
		}
		if !reflect.DeepEqual(version.Subresources, after.Versions[i].Subresources) {
			breaks = append(breaks, version.Name+": subresources changed")
		}
		breaks = append(breaks, compareSchemas(version.Name, *version.Schema.OpenAPIV3Schema, *after.Versions[i].Schema.OpenAPIV3Schema)...)
	}
	return breaks
}

func compareSchemas(path string, before, after schema) []string {
	var breaks []string
	for _, name := range slices.Sorted(maps.Keys(before.Properties)) {
		if field, kept := after.Properties[name]; kept {
			breaks = append(breaks, compareSchemas(path+"."+name, before.Properties[name], field)...)
		} else {
			breaks = append(breaks, path+"."+name+": removed")
		}
	}
	if before.Items != nil && after.Items != nil {
		breaks = append(breaks, compareSchemas(path+"[]", *before.Items.Schema, *after.Items.Schema)...)
		before.Items, after.Items = nil, nil
	}

	revertSafeChanges(before, &after)
	beforeFields, afterFields := reflect.ValueOf(before), reflect.ValueOf(after)
	for i := range beforeFields.NumField() {
		if !reflect.DeepEqual(beforeFields.Field(i).Interface(), afterFields.Field(i).Interface()) {
			keyword, _, _ := strings.Cut(beforeFields.Type().Field(i).Tag.Get("json"), ",")
			breaks = append(breaks, fmt.Sprintf("%s: %s changed", path, keyword))
		}
	}
	return breaks
}

// editedRules lists the rules of release 0.1.0 that stood in the way of new triggers, of readiness.k8s.io/ keys, and of installing on
// Kubernetes before 1.34. OLM v1 refuses that edit, and docs/install.md says what its users do. No later release has these rules, so
// the next one is checked in full again.
var editedRules = []string{
	`type(self) == int ? self >= 0 : isQuantity(self) && !self.startsWith('-')`,
	`has(self.condition) != has(self.daemonSetNotReady)`,
	`!self.matches('^(([^/]*[.])?(kubernetes[.]io|k8s[.]io|karpenter[.]sh)/|(ToBeDeletedBy|DeletionCandidateOf)ClusterAutoscaler$)')` +
		` || self.matches('^(node-role|(startup|status)-taint[.]cluster-autoscaler)[.]kubernetes[.]io/')`,
}

// revertSafeChanges undoes each change in after that is safe and that OLM v1 accepts, so that only breaking changes remain.
// OLM v1 refuses the removal of an enum, and any change to a pattern, to CEL rules or their messages, or to a map's value schema.
func revertSafeChanges(before schema, after *schema) {
	after.Properties, after.Description = before.Properties, before.Description
	if subset(after.Required, before.Required) {
		after.Required = before.Required
	}
	if slices.ContainsFunc(before.XValidations, func(rule apiextensions.ValidationRule) bool { return slices.Contains(editedRules, rule.Rule) }) {
		after.XValidations = before.XValidations
	}
	if len(before.Enum) > 0 && subset(before.Enum, after.Enum) {
		after.Enum = before.Enum
	}
	const up, down = 1, -1
	revertLooserBound(before.Maximum, &after.Maximum, up)
	revertLooserBound(before.MaxLength, &after.MaxLength, up)
	revertLooserBound(before.MaxItems, &after.MaxItems, up)
	revertLooserBound(before.MaxProperties, &after.MaxProperties, up)
	revertLooserBound(before.Minimum, &after.Minimum, down)
	revertLooserBound(before.MinLength, &after.MinLength, down)
	revertLooserBound(before.MinItems, &after.MinItems, down)
	revertLooserBound(before.MinProperties, &after.MinProperties, down)
}

// revertLooserBound undoes the change to a bound that was removed, or that now allows more values.
func revertLooserBound[T cmp.Ordered](before *T, after **T, looser int) {
	if *after == nil || before != nil && cmp.Compare(**after, *before) == looser {
		*after = before
	}
}

func subset[T any](part, whole []T) bool {
	return !slices.ContainsFunc(part, func(member T) bool {
		return !slices.ContainsFunc(whole, func(other T) bool { return reflect.DeepEqual(member, other) })
	})
}
