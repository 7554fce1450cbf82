package imageinfo

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// rangeBound finds each version in a range: its first number, and what follows its hyphen.
var rangeBound = regexp.MustCompile(`([0-9]+)(?:\.[0-9xX*]+)*(?:-([0-9A-Za-z.-]+))?`)

// Range is a set of versions, such as "~7.4".
type Range struct {
	text        string
	constraints *semver.Constraints
	// admitsPreReleases is set if a bound is a pre-release. A bound with a flavour, as in "~7.4.1-alpine", is not one.
	admitsPreReleases bool
	// lowestMajor is the lowest first number among the bounds.
	lowestMajor uint64
}

// ParseRange reads a range.
func ParseRange(s string) (Range, error) {
	r := Range{text: s}
	var majors []uint64
	normalized := rangeBound.ReplaceAllStringFunc(s, func(bound string) string {
		parts := rangeBound.FindStringSubmatch(bound)
		if major, err := strconv.ParseUint(parts[1], 10, 64); err == nil {
			majors = append(majors, major)
		}
		suffix := parts[2]
		pre, _ := readPreRelease(strings.Split(suffix, "-"))
		r.admitsPreReleases = r.admitsPreReleases || pre != "" || suffix == "0"
		if pre == "" {
			return bound
		}
		// Tags are compared in this spelling, so that rc10 comes after rc9.
		return strings.TrimSuffix(bound, suffix) + pre
	})
	var err error
	if r.constraints, err = semver.NewConstraint(normalized); err != nil {
		return Range{}, fmt.Errorf(`%q is not a semver range: write one such as "~7.4", "^1" or ">=1.2 <2"`, s)
	}
	if len(majors) > 0 {
		r.lowestMajor = slices.Min(majors)
	}
	return r, nil
}

// String returns the range as it was written.
func (r Range) String() string { return r.text }

// Orders implements TagOrder.
func (Range) Orders(tag string) bool { return IsVersion(tag) }

// Newer implements TagOrder.
func (Range) Newer(a, b string) bool { return Newer(a, b) }

// Contains reports whether the tag is a version in the range, whatever its flavour.
func (r Range) Contains(tag string) bool {
	v, ok := parseVersion(tag)
	return ok && r.contains(v)
}

func (r Range) contains(v version) bool {
	return r.constraints != nil && (v.pre == "" || r.admitsPreReleases) && r.constraints.Check(v.semver())
}

// Highest returns the highest tag in the range that has the shape of current, or current if none is higher.
func (r Range) Highest(current string, tags []string) string {
	from, ok := parseVersion(current)
	if !ok {
		return current
	}
	var alike []version
	for _, tag := range tags {
		if v, ok := parseVersion(tag); ok && v.shape == from.shape {
			alike = append(alike, v)
		}
	}
	// If every tag has a plausible runtime version in that place, as 1.0.2-20-alpine has, it is part of the flavour.
	keepsRuntime := from.runtime != 0 && !slices.ContainsFunc(alike, func(v version) bool { return v.runtime == 0 })
	best := from
	for _, v := range alike {
		if v.compare(best) > 0 && r.allowsMove(from, v) && (!keepsRuntime || v.runtime == from.runtime) {
			best = v
		}
	}
	return best.tag
}

func (r Range) allowsMove(from, to version) bool {
	switch {
	case !r.contains(to), changesScheme(max(from.numbers[0], r.lowestMajor), to.numbers[0]):
		return false
	case to.pre == "":
		return true
	case to.isDevelopmentBuild() && to.preLabel() != from.preLabel():
		return false
	}
	// The release must be in the range too, because by semver alone "<3" contains 3.0.0-rc.1.
	return r.contains(to.release()) || slices.Equal(from.numbers, to.numbers)
}

// changesScheme reports whether a tag's first number is too far ahead to belong to the same numbering scheme. Examples are a
// year, a date or a CI run's number after a major version.
func changesScheme(from, to uint64) bool {
	return to >= 1000 && to/10 > from
}

// IsVersion reports whether a semver rule can order the tag.
func IsVersion(tag string) bool {
	_, ok := parseVersion(tag)
	return ok
}

// Newer reports whether tag a is a higher version than tag b, of the same shape and numbering scheme.
func Newer(a, b string) bool {
	va, okA := parseVersion(a)
	vb, okB := parseVersion(b)
	return okA && okB && va.shape == vb.shape && va.compare(vb) > 0 && !changesScheme(vb.numbers[0], va.numbers[0])
}
