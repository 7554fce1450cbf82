package resources

import (
	"fmt"
	"slices"
)

const (
	causeRequestLeftOut = "Kubernetes would copy it into the request, whose own default is left out"
	causeRangeFirst     = "LimitRange %s sets its own default first"
)

// fitting fits as many of a pod's defaults for one resource as the API server will accept.
type fitting struct {
	bounds bounds
	// wanted holds the defaults of each container in the demand.
	wanted []pair
	// noLimit holds, for each container, why it must get no default limit, or "".
	noLimit []string
	// yields leaves to a LimitRange each value that it has a default for.
	yields bool
}

// fit returns the demand with the defaults that add no breach. It runs until no further default fits,
// so fitting the result again changes nothing.
func (f fitting) fit(d demand) demand {
	for {
		next, found := f.step(d)
		if !found {
			return d
		}
		d = next
	}
}

// step tries all missing defaults at once, since some fit only together under a bound on the whole pod,
// and then each container's, in order.
func (f fitting) step(d demand) (demand, bool) {
	all := d
	for i := range d {
		all = with(all, i, f.missing(d, i))
	}
	if slices.Equal(all, d) {
		return d, false
	}
	before := f.bounds.breaches(d)
	if f.objection(before, all) == "" {
		return all, true
	}
	next := d
	for i := range d {
		missing := f.missing(next, i)
		// A limit is never tried without its request: Kubernetes would reserve all of it.
		for _, values := range []pair{missing, {request: missing[request]}} {
			if tried := with(next, i, values); values != (pair{}) && f.objection(before, tried) == "" {
				next, before = tried, f.bounds.breaches(tried)
				break
			}
		}
	}
	return next, !slices.Equal(next, d)
}

// lacks returns the defaults for the values that a container does not set.
// One with only a limit lacks no request, since Kubernetes copies the limit.
func (f fitting) lacks(d demand, i int) pair {
	var lacks pair
	if d[i].pair[limit] == nil {
		lacks[limit] = f.wanted[i][limit]
		if d[i].pair[request] == nil {
			lacks[request] = f.wanted[i][request]
		}
	}
	return lacks
}

// missing returns the defaults that are worth trying on a container.
func (f fitting) missing(d demand, i int) pair {
	missing := f.lacks(d, i)
	for _, side := range sides {
		if missing[side] != nil && f.ruledOut(d, i, side) != "" {
			missing[side] = nil
		}
	}
	return missing
}

// ruledOut says why a container cannot have a default, whatever the other containers get.
func (f fitting) ruledOut(d demand, i int, side side) string {
	own, ranged := d[i].pair[request], f.bounds.defaults[0]
	switch {
	case side == limit && f.noLimit[i] != "":
		return f.noLimit[i]
	case f.yields && ranged.pair[side] != nil:
		return fmt.Sprintf(causeRangeFirst, ranged.from[side])
	case f.yields && ranged.pair[request] != nil && own == nil:
		return fmt.Sprintf(causeRangeFirst, ranged.from[request])
	case side == limit && own != nil && compare(own, f.wanted[i][limit]) > 0:
		return fmt.Sprintf("the container requests %s", text(own))
	}
	return ""
}

// whyNot says why a fitted demand still lacks a default.
func (f fitting) whyNot(d demand, i int, side side) string {
	if cause := f.ruledOut(d, i, side); cause != "" {
		return cause
	}
	before, missing := f.bounds.breaches(d), f.missing(d, i)
	if side == limit && missing[request] != nil && f.objection(before, with(d, i, pair{limit: missing[limit]})) == "" {
		return causeRequestLeftOut
	}
	return f.objection(before, with(d, i, missing))
}

// objection gives the cause of a breach that the demand has and that was not there before.
func (f fitting) objection(before []breach, d demand) string {
	for _, b := range f.bounds.breaches(d) {
		if !slices.Contains(before, b) {
			return b.cause
		}
	}
	return ""
}

// with returns the demand with one container's values added.
func with(d demand, i int, values pair) demand {
	if values == (pair{}) {
		return d
	}
	out := slices.Clone(d)
	for _, side := range sides {
		if values[side] != nil {
			out[i].pair[side] = values[side]
		}
	}
	return out
}
