package plan

import (
	"fmt"
	"slices"
)

const (
	causeRequestLeftOut = "Kubernetes would copy it into the request, whose own default is left out"
	causeRangeFirst     = "LimitRange %s sets its own default first"
)

// fitter adds to a pod as many of its defaults for one resource as the API server will accept.
type fitter struct {
	constraints rangeConstraints
	// defaults holds the defaults of each container, in the order of the podResource.
	defaults []pair
	// whyNoLimit says for each container why it must get no default limit, or is "".
	whyNoLimit []string
	// limitRangesFirst leaves out each value for which a LimitRange has a default.
	limitRangesFirst bool
}

// fit returns the pod with the defaults that cause no new violation. It repeats until no further default fits,
// so fitting the result again changes nothing.
func (f fitter) fit(pod podResource) podResource {
	for {
		next, changed := f.step(pod)
		if !changed {
			return pod
		}
		pod = next
	}
}

// step first tries all missing defaults at once, because some satisfy a constraint on the whole pod only together.
// If that fails, it tries one container at a time.
func (f fitter) step(pod podResource) (next podResource, changed bool) {
	all := pod
	for i := range pod {
		all = all.with(i, f.candidates(pod, i))
	}
	if slices.Equal(all, pod) {
		return pod, false
	}
	before := f.constraints.violations(pod)
	if f.newViolation(before, all) == "" {
		return all, true
	}
	next = pod
	for i := range pod {
		candidates := f.candidates(next, i)
		// A limit is never tried without its request, because Kubernetes would then reserve the whole limit.
		for _, values := range []pair{candidates, {request: candidates[request]}} {
			if tried := next.with(i, values); values != (pair{}) && f.newViolation(before, tried) == "" {
				next, before = tried, f.constraints.violations(tried)
				break
			}
		}
	}
	return next, !slices.Equal(next, pod)
}

// missing returns the defaults for the values that container i does not set.
// A container with only a limit needs no request, because Kubernetes copies the limit.
func (f fitter) missing(pod podResource, i int) pair {
	var missing pair
	if pod[i].pair[limit] == nil {
		missing[limit] = f.defaults[i][limit]
		if pod[i].pair[request] == nil {
			missing[request] = f.defaults[i][request]
		}
	}
	return missing
}

// candidates returns the missing defaults of container i that are not ruled out.
func (f fitter) candidates(pod podResource, i int) pair {
	candidates := f.missing(pod, i)
	for _, kind := range valueKinds {
		if candidates[kind] != nil && f.whyRuledOut(pod, i, kind) != "" {
			candidates[kind] = nil
		}
	}
	return candidates
}

// whyRuledOut says why container i cannot have a default whatever the other containers get, or returns "".
func (f fitter) whyRuledOut(pod podResource, i int, kind valueKind) string {
	ownRequest, rangeDefaults := pod[i].pair[request], f.constraints.defaults[0]
	switch {
	case kind == limit && f.whyNoLimit[i] != "":
		return f.whyNoLimit[i]
	case f.limitRangesFirst && rangeDefaults.pair[kind] != nil:
		return fmt.Sprintf(causeRangeFirst, rangeDefaults.from[kind])
	case f.limitRangesFirst && rangeDefaults.pair[request] != nil && ownRequest == nil:
		return fmt.Sprintf(causeRangeFirst, rangeDefaults.from[request])
	case kind == limit && ownRequest != nil && compareAmounts(ownRequest, f.defaults[i][limit]) > 0:
		return fmt.Sprintf("the container requests %s", formatAmount(ownRequest))
	}
	return ""
}

// whyLeftOut says why container i still lacks a default after fit.
func (f fitter) whyLeftOut(pod podResource, i int, kind valueKind) string {
	if cause := f.whyRuledOut(pod, i, kind); cause != "" {
		return cause
	}
	before, candidates := f.constraints.violations(pod), f.candidates(pod, i)
	if kind == limit && candidates[request] != nil && f.newViolation(before, pod.with(i, pair{limit: candidates[limit]})) == "" {
		return causeRequestLeftOut
	}
	return f.newViolation(before, pod.with(i, candidates))
}

// newViolation returns the cause of a violation that the pod has and that is not in before, or "".
func (f fitter) newViolation(before []violation, pod podResource) string {
	for _, v := range f.constraints.violations(pod) {
		if !slices.Contains(before, v) {
			return v.cause
		}
	}
	return ""
}
