package v1alpha1

import (
	"encoding/json"
	"fmt"
	"regexp"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
)

// Durations and quantities are stored as strings. metav1.Duration and resource.Quantity fail to decode a malformed value, so one
// bad object would make listing fail for every tenant.

// Duration is a length of time such as 30s, 5m or 1h30m.
// +kubebuilder:validation:MaxLength=32
// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')",message="write a duration in s, m or h, such as 30s, 5m or 24h for a day"
type Duration string

// Parse returns the duration, or fallback if it is empty.
func (d Duration) Parse(fallback time.Duration) (time.Duration, error) {
	if d == "" {
		return fallback, nil
	}
	parsed, err := time.ParseDuration(string(d))
	if err != nil || parsed < 0 {
		return fallback, fmt.Errorf("%q is not a duration: write it in s, m or h, such as 30s, 5m or 24h for a day", d)
	}
	return parsed, nil
}

// Or returns the duration, or fallback if it is empty or malformed.
func (d Duration) Or(fallback time.Duration) time.Duration {
	parsed, _ := d.Parse(fallback)
	return parsed
}

// Quantity is an amount of a resource, such as 100m, 2 or 128Mi.
// ---
// Before Kubernetes 1.34, type(self) == int is estimated to cost as much as reading the largest request, and type(self) in [int] is not.
// +kubebuilder:validation:XIntOrString
// +kubebuilder:validation:Type=""
// +kubebuilder:validation:MaxLength=32
// +kubebuilder:validation:XValidation:rule="type(self) in [int] ? int(self) >= 0 : isQuantity(self) && !self.startsWith('-')",message="write a quantity of zero or more, such as 100m or 2 for cpu, and 128Mi or 1Gi for memory and storage"
type Quantity string

// quantityPattern allows only short exponents, because arithmetic on a value such as 1e999999999 does not finish.
var quantityPattern = regexp.MustCompile(`^\+?([0-9]{1,19}(\.[0-9]{0,9})?|\.[0-9]{1,9})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$`)

// Parse returns the quantity.
func (q Quantity) Parse() (resource.Quantity, error) {
	if !quantityPattern.MatchString(string(q)) {
		return resource.Quantity{}, fmt.Errorf("%q is not a quantity: write one such as 100m, 2 or 128Mi", q)
	}
	return resource.ParseQuantity(string(q))
}

// UnmarshalJSON stores the content of a JSON string, and the literal text of any other JSON value.
func (q *Quantity) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil {
		text = string(data)
	}
	*q = Quantity(text)
	return nil
}

// Patterns lists globs in which * matches any sequence of characters, including /.
// +kubebuilder:validation:MaxItems=256
// +kubebuilder:validation:items:MinLength=1
// +kubebuilder:validation:items:MaxLength=253
// +kubebuilder:validation:XValidation:rule="size(self) > 0",message="an empty list could mean all or none: list at least one name, or leave the field out"
// +listType=atomic
type Patterns []string

// Kinds lists kinds, each as Kind or Kind.group.
// +kubebuilder:validation:MaxItems=32
// +kubebuilder:validation:items:MaxLength=317
// +kubebuilder:validation:XValidation:rule="size(self) > 0",message="an empty list could mean all or none: list at least one kind, or leave the field out"
// +kubebuilder:validation:XValidation:rule="self.all(k, k.matches('^[A-Z][A-Za-z0-9]*([.][a-z0-9-]+)*$'))",message="write each as Kind or Kind.group, such as Deployment or Rollout.argoproj.io"
// +listType=atomic
type Kinds []string

// QualifiedName is the key of a label, an annotation or a taint.
// +kubebuilder:validation:MaxLength=317
// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$')",message="write a key such as example.com/name: an optional lower-case domain and a slash, then up to 63 letters, digits, '-', '_' or '.'"
type QualifiedName string
