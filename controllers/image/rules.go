package image

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

const (
	defaultInterval      = 5 * time.Minute
	minInterval          = 5 * time.Second
	defaultTimeout       = 10 * time.Minute
	defaultMaxConcurrent = 3
)

type (
	entry  = policy.Entry[*v1alpha1.ImageWatch, settings]
	ranked = policy.Ranked[*v1alpha1.ImageWatch, settings]
)

// settings is a parsed spec, with its defaults.
type settings struct {
	rules                     []rule
	windows                   windows
	interval, minAge, timeout time.Duration
	writeTo                   v1alpha1.WriteTo
	restartAnnotation         string
	maxConcurrent             int32
	rollsBack                 bool
}

type rule struct {
	v1alpha1.ImageRule
	versions imageinfo.Range
}

// compile returns all rules also if the spec is invalid, as a stalled policy's pins stay.
func compile(p *v1alpha1.ImageWatch) (settings, error) {
	spec := &p.Spec
	s := settings{
		writeTo:           cmp.Or(spec.WriteTo, v1alpha1.WriteToPods),
		restartAnnotation: cmp.Or(string(spec.RestartAnnotation), v1alpha1.DefaultRestartAnnotation),
		maxConcurrent:     cmp.Or(spec.MaxConcurrent, defaultMaxConcurrent),
		rollsBack:         spec.Rollback.Policy != v1alpha1.RollbackNever,
	}
	var problem, err error
	note := func(field string, err error) {
		if err != nil && problem == nil {
			problem = fmt.Errorf("spec.%s: %w", field, err)
		}
	}
	for i, given := range spec.Images {
		parsed := rule{ImageRule: given}
		if given.Semver != "" {
			parsed.versions, err = imageinfo.ParseRange(given.Semver)
			note(fmt.Sprintf("images[%d].semver", i), err)
		}
		s.rules = append(s.rules, parsed)
	}
	for i, given := range spec.Windows {
		parsed, err := parseWindow(given)
		note(fmt.Sprintf("windows[%d]", i), err)
		s.windows = append(s.windows, parsed)
	}
	s.interval, err = spec.Interval.Parse(defaultInterval)
	note("interval", err)
	s.interval = max(s.interval, minInterval)
	s.minAge, err = spec.MinAge.Parse(0)
	note("minAge", err)
	if s.timeout, err = spec.Rollback.Timeout.Parse(defaultTimeout); s.timeout == 0 {
		err = errors.New("no pod is ready in no time: write a duration such as 10m")
	}
	note("rollback.timeout", err)
	switch s.restartAnnotation {
	case v1alpha1.ImagesAnnotation, v1alpha1.RewrittenAnnotation, v1alpha1.IgnoreKey:
		note("restartAnnotation", fmt.Errorf("%s has another meaning: write a key such as %s", s.restartAnnotation, v1alpha1.DefaultRestartAnnotation))
	}
	return s, problem
}

// ruleFor returns the first rule that matches an image, or nil.
func (s settings) ruleFor(image imageinfo.Image) *rule {
	for i := range s.rules {
		r := &s.rules[i]
		if image.Matches(r.Repository) && policy.Allows(r.Tags, image.Tag) && (r.Semver == "" || imageinfo.IsVersion(image.Tag)) {
			return r
		}
	}
	return nil
}

// hasRangeFor tells whether a semver rule covers an image's repository.
func (s settings) hasRangeFor(image imageinfo.Image) bool {
	return slices.ContainsFunc(s.rules, func(r rule) bool { return r.Semver != "" && image.Matches(r.Repository) })
}

// wants is the test by which policies compete for an image.
func wants(image imageinfo.Image) func(*entry) bool {
	return func(e *entry) bool { return e.Rules.ruleFor(image) != nil }
}
