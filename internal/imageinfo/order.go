package imageinfo

import "slices"

// maxLower is how many tags below the highest HighestFew returns.
const maxLower = 4

// TagOrder is a Range or a Pattern: it says which tags an image may move to, and which of them is the newest.
type TagOrder interface {
	// Orders reports whether the tag has a place in the order.
	Orders(tag string) bool
	// Newer reports whether tag a comes after tag b.
	Newer(a, b string) bool
	// Highest returns the highest of the tags that current may move to, or current if there is none.
	Highest(current string, tags []string) string
	// String returns the order as it was written.
	String() string
}

// HighestFew returns the result of Highest, and the next few tags that current may move to, the highest first.
func HighestFew(order TagOrder, current string, tags []string) (highest string, lower []string) {
	highest = order.Highest(current, tags)
	if highest == current {
		return highest, nil
	}
	tags = slices.Clone(tags)
	for last := highest; last != current && len(lower) < maxLower; {
		tags = slices.DeleteFunc(tags, func(tag string) bool { return tag == last })
		if last = order.Highest(current, tags); last != current {
			lower = append(lower, last)
		}
	}
	return highest, lower
}
