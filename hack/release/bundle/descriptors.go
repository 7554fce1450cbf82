package bundle

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	operators "github.com/operator-framework/api/pkg/operators/v1alpha1"
	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

const widgetPrefix = "urn:alm:descriptor:com.tectonic.ui:"

// basicFields lists the optional fields that the console's form always shows. The others are under "Advanced configuration".
var basicFields = []string{"mode", "workloads", "when", "interval", "restartThreshold", "secrets"}

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

// addDescriptors derives a kind's description and descriptors from its schema, so that the console and `kubectl explain`
// show the same text. operator-sdk derives them only from a marker on each Go field, and would not follow an enum's values.
func addDescriptors(owned *operators.CRDDescription, schema *apiextensions.JSONSchemaProps) {
	owned.Description = oneLine(schema.Description)
	owned.SpecDescriptors = specDescriptors("", schema.Properties["spec"])

	status := schema.Properties["status"].Properties
	for _, field := range []struct{ name, widget string }{
		{"conditions", "urn:alm:descriptor:io.kubernetes.conditions"},
		{"matched", "urn:alm:descriptor:text"},
	} {
		if property, found := status[field.name]; found {
			owned.StatusDescriptors = append(owned.StatusDescriptors, operators.StatusDescriptor{
				Path:         field.name,
				DisplayName:  displayName(field.name),
				Description:  oneLine(property.Description),
				XDescriptors: []string{field.widget},
			})
		}
	}
}

func specDescriptors(prefix string, object apiextensions.JSONSchemaProps) []operators.SpecDescriptor {
	// Required fields come first, then basic and nested ones, then advanced ones.
	const required, basic, advanced = 0, 1, 2
	rank := func(name string) int {
		if slices.Contains(object.Required, name) {
			return required
		}
		if prefix != "" || slices.Contains(basicFields, name) {
			return basic
		}
		return advanced
	}
	names := slices.SortedFunc(maps.Keys(object.Properties), func(a, b string) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
	})

	var descriptors []operators.SpecDescriptor
	for _, name := range names {
		field, path := object.Properties[name], prefix+name
		descriptor := operators.SpecDescriptor{
			Path:         path,
			DisplayName:  displayName(name),
			Description:  oneLine(field.Description),
			XDescriptors: widgets(field),
		}
		if rank(name) == advanced {
			descriptor.XDescriptors = append(descriptor.XDescriptors, widgetPrefix+"advanced")
		}
		descriptors = append(descriptors, descriptor)

		if field.Items != nil && field.Items.Schema != nil {
			field, path = *field.Items.Schema, path+"[0]"
		}
		if _, isLabelSelector := field.Properties["matchLabels"]; !isLabelSelector {
			descriptors = append(descriptors, specDescriptors(path+".", field)...)
		}
	}
	return descriptors
}

func widgets(field apiextensions.JSONSchemaProps) []string {
	switch {
	case len(field.Enum) > 0:
		choices := make([]string, len(field.Enum))
		for i, choice := range field.Enum {
			choices[i] = widgetPrefix + "select:" + strings.Trim(string(choice.Raw), `"`)
		}
		return choices
	case field.Type == "boolean":
		return []string{widgetPrefix + "booleanSwitch"}
	case field.Type == "integer":
		return []string{widgetPrefix + "number"}
	case field.Type == "string" || field.XIntOrString:
		return []string{widgetPrefix + "text"}
	}
	return nil
}

func displayName(field string) string {
	if field == "cpu" {
		return "CPU"
	}
	words := wordStart.ReplaceAllString(strings.ReplaceAll(field, "-", " "), "$1 $2")
	return strings.ToUpper(words[:1]) + words[1:]
}

func oneLine(text string) string {
	return strings.Join(strings.Fields(text), " ")
}
