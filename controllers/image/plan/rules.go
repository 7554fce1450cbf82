package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/window"
)

const (
	defaultInterval      = 5 * time.Minute
	minInterval          = 5 * time.Second
	defaultTimeout       = 10 * time.Minute
	defaultMaxConcurrent = 3
)

type (
	// Policy is an ImageWatch with its Rules.
	Policy = policy.Entry[*v1alpha1.ImageWatch, Rules]
	// Policies holds the policies that select a workload, the strongest first.
	Policies = policy.Ranked[*v1alpha1.ImageWatch, Rules]
)

// Rules is the parsed form of a policy's spec, with its defaults.
type Rules struct {
	// Interval is the time between two checks of a registry.
	Interval time.Duration

	images                    []rule
	windows                   window.Windows
	after                     []upstreamRule
	minAge, timeout, watchFor time.Duration
	needsApproval             bool
	writeTo                   v1alpha1.WriteTo
	restartAnnotation         string
	maxConcurrent             int32
	rollsBack                 bool
	logLines                  int32
}

type rule struct {
	v1alpha1.ImageRule
	// order is set for a semver or a pattern rule, and trust for one with verify.
	order imageinfo.TagOrder
	trust *imageinfo.Trust
}

type upstreamRule struct {
	key        types.NamespacedName
	healthyFor time.Duration
}

// Compile parses a policy. It returns the rules even with an error, because a stalled policy's pins still apply.
func Compile(p *v1alpha1.ImageWatch) (Rules, error) {
	spec := &p.Spec
	rules := Rules{
		writeTo:           cmp.Or(spec.WriteTo, v1alpha1.WriteToPods),
		restartAnnotation: cmp.Or(string(spec.RestartAnnotation), v1alpha1.DefaultRestartAnnotation),
		maxConcurrent:     cmp.Or(spec.MaxConcurrent, defaultMaxConcurrent),
		needsApproval:     spec.Approval == v1alpha1.ApprovalRequired,
		rollsBack:         spec.Rollback.Policy != v1alpha1.RollbackNever,
		logLines:          diagnosis.LogLines(spec.LogLines),
	}
	var firstErr, err error
	check := func(field string, err error) {
		if err != nil && firstErr == nil {
			firstErr = fmt.Errorf("spec.%s: %w", field, err)
		}
	}
	for i, given := range spec.Images {
		parsed, field, err := parseRule(p.Namespace, given)
		check(fmt.Sprintf("images[%d].%s", i, field), err)
		rules.images = append(rules.images, parsed)
	}
	for i, given := range spec.After {
		after := upstreamRule{key: given.Key(p.Namespace)}
		after.healthyFor, err = given.HealthyFor.Parse(0)
		check(fmt.Sprintf("after[%d].healthyFor", i), err)
		rules.after = append(rules.after, after)
	}
	for i, given := range spec.Windows {
		parsed, err := window.Parse(given)
		check(fmt.Sprintf("windows[%d]", i), err)
		rules.windows = append(rules.windows, parsed)
	}
	rules.Interval, err = spec.Interval.Parse(defaultInterval)
	check("interval", err)
	rules.Interval = max(rules.Interval, minInterval)
	rules.minAge, err = spec.MinAge.Parse(0)
	check("minAge", err)
	if rules.timeout, err = spec.Rollback.Timeout.Parse(defaultTimeout); rules.timeout == 0 {
		err = errors.New("no pod is ready in no time: write a duration such as 10m")
	}
	check("rollback.timeout", err)
	rules.watchFor, err = spec.Rollback.WatchFor.Parse(rules.timeout)
	check("rollback.watchFor", err)
	switch rules.restartAnnotation {
	case v1alpha1.ImagesAnnotation, v1alpha1.RewrittenAnnotation, v1alpha1.IgnoreKey:
		check("restartAnnotation", fmt.Errorf("%s has another meaning: write a key such as %s", rules.restartAnnotation, v1alpha1.DefaultRestartAnnotation))
	}
	return rules, firstErr
}

// parseRule names the field that an error is about. A rule with a bad pattern matches every tag, so that its pins stay in force.
func parseRule(namespace string, given v1alpha1.ImageRule) (parsed rule, field string, err error) {
	parsed.ImageRule = given
	switch {
	case given.Pattern != "" && (given.Semver != "" || len(given.Tags) > 0):
		return parsed, "pattern", errors.New("give one of tags, semver and pattern; for several, write a rule for each")
	case given.Pattern != "":
		pattern, err := imageinfo.ParsePattern(given.Pattern)
		if err != nil {
			return parsed, "pattern", err
		}
		parsed.order = pattern
	case given.Semver != "":
		versions, err := imageinfo.ParseRange(given.Semver)
		if parsed.order = &versions; err != nil {
			return parsed, "semver", err
		}
	}
	if given.Verify != nil {
		parsed.trust, err = imageinfo.ParseTrust(namespace, given.Verify)
	}
	return parsed, "verify", err
}

// ruleFor returns the first rule that matches an image, or nil.
func (rules Rules) ruleFor(image imageinfo.Image) *rule {
	for i := range rules.images {
		r := &rules.images[i]
		if image.Matches(r.Repository) && policy.Allows(r.Tags, image.Tag) && (r.order == nil || r.order.Orders(image.Tag)) {
			return r
		}
	}
	return nil
}

// orderedRuleFor returns the first semver or pattern rule for an image's repository, or nil.
func (rules Rules) orderedRuleFor(image imageinfo.Image) *rule {
	if i := slices.IndexFunc(rules.images, func(r rule) bool { return r.order != nil && image.Matches(r.Repository) }); i >= 0 {
		return &rules.images[i]
	}
	return nil
}

// hasRuleFor returns a test for the policies that compete for an image.
func hasRuleFor(image imageinfo.Image) func(*Policy) bool {
	return func(e *Policy) bool { return e.Rules.ruleFor(image) != nil }
}
