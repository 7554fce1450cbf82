package plan

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

type (
	// Policy is a ResourceDefaultPolicy with its parsed rules.
	Policy = policy.Entry[*v1alpha1.ResourceDefaultPolicy, Rules]
	// Policies lists the policies that select one workload, in order of precedence.
	Policies = policy.Ranked[*v1alpha1.ResourceDefaultPolicy, Rules]
)

// Rules is the parsed form of spec.containers.
type Rules []rule

type rule struct {
	names    v1alpha1.Patterns
	defaults corev1.ResourceRequirements
	// measured is nil if the defaults are fixed.
	measured *measuredRule
}

// Compile parses a policy's rules. It returns all of them even with an error, so that the containers
// of an invalid policy do not pass to another policy.
func Compile(p *v1alpha1.ResourceDefaultPolicy) (Rules, error) {
	var rules Rules
	var firstErr error
	for i, given := range p.Spec.Containers {
		requests, requestsErr := parseAmounts(given.Requests)
		limits, limitsErr := parseAmounts(given.Limits)
		measured, measuredErr := parseMeasured(given.Measured, p.Spec.WriteTo)
		r := rule{names: given.Names, defaults: corev1.ResourceRequirements{Requests: requests, Limits: limits}, measured: measured}
		if err := cmp.Or(requestsErr, limitsErr, measuredErr, r.validate()); err != nil && firstErr == nil {
			firstErr = fmt.Errorf("spec.containers[%d]: %w", i, err)
		}
		rules = append(rules, r)
	}
	return rules, firstErr
}

func parseAmounts(given *v1alpha1.Resources) (corev1.ResourceList, error) {
	list := corev1.ResourceList{}
	if given == nil {
		return list, nil
	}
	for i, written := range []v1alpha1.Quantity{given.CPU, given.Memory, given.EphemeralStorage} {
		if written == "" {
			continue
		}
		amount, err := written.Parse()
		if err != nil {
			return nil, err
		}
		// The API server rounds a pod's amounts like this, and only then compares them with a LimitRange.
		amount.RoundUp(-3)
		list[resourceNames[i]] = amount
	}
	return list, nil
}

func (r rule) validate() error {
	for _, name := range resourceNames {
		if pairOf(r.defaults, name).requestAboveLimit() {
			return fmt.Errorf("the %s request is above its limit: lower the request or raise the limit", name)
		}
	}
	return nil
}

// find returns the rule that applies to a container.
func (r Rules) find(container string) (rule, bool) {
	i := slices.IndexFunc(r, func(candidate rule) bool { return policy.Allows(candidate.names, container) })
	if i < 0 {
		return rule{}, false
	}
	return r[i], true
}

// hasRuleFor returns a test of whether a policy has a rule for a container.
func hasRuleFor(container string) func(*Policy) bool {
	return func(p *Policy) bool {
		_, found := p.Rules.find(container)
		return found
	}
}

// WriteTo says whether a policy writes to pods or to templates.
func WriteTo(p *Policy) v1alpha1.WriteTo {
	return cmp.Or(p.Policy.Spec.WriteTo, v1alpha1.WriteToPods)
}

// enforced tells whether the operator enforces a policy. Unlike Acts, it gives the same answer in the read-only plugin.
func enforced(p *Policy) bool {
	return !p.Preview() && !p.Policy.Spec.Suspend && p.Stall == nil
}
