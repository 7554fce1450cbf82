// Package policy decides which policies apply to a target and in which order, and describes what a policy finds there. It is
// pure: it makes no request.
package policy

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// Object is a pointer to a policy.
type Object interface {
	v1alpha1.Policy
	comparable
}

// Stall is why nothing will happen until a person changes the policy or the install.
type Stall struct {
	Reason  string
	Message string
}

// Entry is a parsed policy. R is its kind's parsed form of the spec. An Entry never changes.
type Entry[P v1alpha1.Policy, R any] struct {
	Policy P
	// Rules is what the kind's compile function returned, even if it also returned an error.
	Rules R
	Key   types.NamespacedName
	// Admin is true for a policy in an admin namespace.
	Admin bool
	// Stall is nil for a policy that is valid and allowed here.
	Stall *Stall

	selectors selectors
	readOnly  bool
}

// NewEntry parses a policy. An error from compile stalls it with InvalidSpec.
func NewEntry[P v1alpha1.Policy, R any](scope *Scope, p P, compile func(P) (R, error)) *Entry[P, R] {
	e := &Entry[P, R]{
		Policy:   p,
		Key:      types.NamespacedName{Namespace: p.GetNamespace(), Name: p.GetName()},
		Admin:    scope.IsAdmin(p.GetNamespace()),
		readOnly: scope.ReadOnly,
	}
	var selectorsErr, rulesErr error
	e.selectors, selectorsErr = parseSelectors(p)
	e.Rules, rulesErr = compile(p)
	switch e.Stall = scope.refuse(p); {
	case e.Stall != nil:
	case selectorsErr != nil:
		e.Stall = &Stall{Reason: v1alpha1.ReasonInvalidSpec, Message: selectorsErr.Error()}
	case rulesErr != nil:
		e.Stall = &Stall{Reason: v1alpha1.ReasonInvalidSpec, Message: rulesErr.Error()}
	}
	return e
}

// String gives the form used in messages, such as "ImageWatch shop/follow".
func (e *Entry[P, R]) String() string {
	return fmt.Sprintf("%s %s", e.Policy.PolicyKind(), e.Key)
}

// AllowedInNamespace tells whether the policy may be in its namespace. One that may not has no targets in its status.
func (e *Entry[P, R]) AllowedInNamespace() bool {
	return e.Stall == nil || e.Stall.Reason != v1alpha1.ReasonNotAdminNamespace
}

// Preview tells whether the policy only reports.
func (e *Entry[P, R]) Preview() bool {
	return e.Policy.CommonSpec().Mode == v1alpha1.ModePreview
}

// Mandatory tells whether the policy wins over a target's own policies and opt-outs.
func (e *Entry[P, R]) Mandatory() bool {
	return e.Admin && e.Policy.CommonSpec().Mandatory
}

// Acts tells whether the policy may change anything now.
func (e *Entry[P, R]) Acts() bool {
	return !e.readOnly && !e.Preview() && !e.Policy.CommonSpec().Suspend && e.Stall == nil
}

// ChangedAt is when a person last wrote the policy, to the second.
func (e *Entry[P, R]) ChangedAt() time.Time {
	changed := e.Policy.GetCreationTimestamp().Time
	for _, write := range e.Policy.GetManagedFields() {
		if write.Subresource == "" && write.Time != nil && write.Time.After(changed) {
			changed = write.Time.Time
		}
	}
	return changed
}

// CheckToken changes whenever the check or retry annotation does, on the policy or on the target.
func (e *Entry[P, R]) CheckToken(target metav1.Object) string {
	return token([]metav1.Object{e.Policy, target}, v1alpha1.CheckAnnotation, v1alpha1.RetryAnnotation)
}

func token(objects []metav1.Object, keys ...string) string {
	var values []byte
	for i, object := range objects {
		for _, key := range keys {
			if value := object.GetAnnotations()[key]; value != "" {
				values = fmt.Appendf(values, "%d %s %q", i, key, value)
			}
		}
	}
	if values == nil {
		return ""
	}
	sum := sha256.Sum256(values)
	return hex.EncodeToString(sum[:8])
}
