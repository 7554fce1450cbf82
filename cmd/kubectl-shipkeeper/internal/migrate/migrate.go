package migrate

import (
	"context"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/cmd/kubectl-shipkeeper/internal/manifest"
)

// Policy is a converted policy.
type Policy struct {
	manifest.Document
	// Differences says where the policy will behave differently from the config.
	Differences []string
}

// Result is the result of converting one config.
type Result struct {
	Policies []Policy
	// LeftOut says which sections produced no policy, and why.
	LeftOut []string
}

// conversion holds the state while one config is converted.
type conversion struct {
	*config
	// namespace is an admin namespace.
	namespace string
	drafts    []draft
	leftOut   []string
}

type draft struct {
	policy v1alpha1.Policy
	// from is the config's field that the policy was made from. It is used in error messages.
	from        string
	differences []string
}

// Convert returns valid policies in Preview mode. Policies that act beyond one namespace are put in adminNamespace.
func Convert(ctx context.Context, document manifest.Document, adminNamespace string) (Result, error) {
	decoded, err := decode(document)
	if err != nil {
		return Result{}, fmt.Errorf("%s: %w", document.Source, err)
	}
	c := &conversion{config: decoded, namespace: adminNamespace}
	taintsErr := c.taints()
	c.resources()
	if err := errors.Join(taintsErr, c.images(), c.crashLoops()); err != nil {
		return Result{}, fmt.Errorf("%s: %w", document.Source, err)
	}
	result := Result{LeftOut: c.leftOut}
	for _, d := range c.drafts {
		d.policy.CommonSpec().Mode = v1alpha1.ModePreview
		d.policy.GetObjectKind().SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(d.policy.PolicyKind()))
		converted := Policy{Document: manifest.Document{Source: document.Source + ": " + d.from}, Differences: d.differences}
		if converted.Object, err = runtime.DefaultUnstructuredConverter.ToUnstructured(d.policy); err != nil {
			return Result{}, err
		}
		if _, err := converted.Policy(ctx); err != nil {
			return Result{}, err
		}
		result.Policies = append(result.Policies, converted)
	}
	return result, nil
}

func (c *conversion) add(from string, policy v1alpha1.Policy, differences ...string) {
	c.drafts = append(c.drafts, draft{policy: policy, from: from, differences: differences})
}

func (c *conversion) meta(namespace string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: c.Name}
}
