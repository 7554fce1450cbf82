// Package filter has the two slice functions that the standard library lacks. It is pure.
package filter

import "slices"

// Keep returns a new slice with the items that match.
func Keep[T any](items []T, matches func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !matches(item) })
}

// All tells whether every item matches. It is true for no items.
func All[T any](items []T, matches func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !matches(item) })
}
