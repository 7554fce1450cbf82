package kubeclient

import (
	"errors"
	"regexp"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// unauthorized matches the start of a refusal by the API server's authorizer, which has no reason or cause of its own. A
// refusal by admission has other words in the same place, so nothing that a tenant writes can match.
var unauthorized = regexp.MustCompile(`^\S+ ("[^"]*" )?is forbidden: User "[^"]*" cannot `)

// IsMissingPermission tells whether a request was refused because of who made it. A quota, an admission webhook or
// policy, and a terminating namespace answer Forbidden too, but about one object.
func IsMissingPermission(err error) bool {
	var status apierrors.APIStatus
	if !apierrors.IsForbidden(err) || !errors.As(err, &status) {
		return false
	}
	// A 403 without a Status comes from a proxy in front of the API server.
	return apierrors.IsUnexpectedServerError(err) || unauthorized.MatchString(status.Status().Message)
}
