package policy

import (
	"fmt"
	"slices"
	"strings"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// Scope holds what the install allows policies to do.
type Scope struct {
	// AdminNamespaces are the only ones in which a TaintPolicy, a namespaceSelector or a mandatory policy counts.
	AdminNamespaces []string
	// ReadOnly keeps every policy from acting. It does not change which policy wins.
	ReadOnly bool
	// Proposed policies count as if they were stored, each in place of a stored one of its name.
	Proposed []v1alpha1.Policy
}

// IsAdmin tells whether a namespace is an admin namespace.
func (s *Scope) IsAdmin(namespace string) bool {
	return slices.Contains(s.AdminNamespaces, namespace)
}

func (s *Scope) refuse(p v1alpha1.Policy) *Stall {
	if s.IsAdmin(p.GetNamespace()) {
		return nil
	}
	subject, otherwise := "A "+p.PolicyKind(), ""
	if scoped, ok := p.(v1alpha1.WorkloadPolicy); ok {
		switch {
		case scoped.Scope().NamespaceSelector != nil:
			subject, otherwise = "A namespaceSelector", ", or remove the selector"
		case p.CommonSpec().Mandatory:
			subject, otherwise = "A mandatory policy", ", or remove spec.mandatory"
		default:
			return nil
		}
	}
	next := "move the policy to " + strings.Join(s.AdminNamespaces, " or ")
	if len(s.AdminNamespaces) == 0 {
		next = "this install has none, so set --admin-namespaces"
	}
	return &Stall{
		Reason:  v1alpha1.ReasonNotAdminNamespace,
		Message: fmt.Sprintf("%s counts only in an admin namespace: %s%s", subject, next, otherwise),
	}
}

// Reserved tells whether a namespace belongs to the system, so that no namespaceSelector selects it.
func Reserved(namespace string) bool {
	return strings.HasPrefix(namespace, "kube-") || strings.HasPrefix(namespace, "openshift-")
}
