package imageinfo

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	digitsOrText = regexp.MustCompile(`[0-9]+|[^0-9]+`)
	tagWord      = regexp.MustCompile(`[^-_.]+|[-_.]`)
)

// Pattern orders the tags that match a regular expression, by what its groups capture.
type Pattern struct {
	text  string
	whole *regexp.Regexp
}

// ParsePattern reads a regular expression that has at least one group.
func ParsePattern(s string) (*Pattern, error) {
	// It is compiled alone first. Otherwise "a)|(b" would be accepted, and escape the anchors.
	alone, err := regexp.Compile(s)
	if err != nil {
		return nil, fmt.Errorf("%#q is not a regular expression: %w", s, err)
	}
	if alone.NumSubexp() == 0 {
		return nil, fmt.Errorf(`%#q has no group to order tags by: put the part that rises in parentheses, as in main-[0-9a-f]+-(\d+)`, s)
	}
	whole, err := regexp.Compile(`^(?:` + s + `)$`)
	if err != nil {
		return nil, fmt.Errorf("%#q cannot match a whole tag: %w", s, err)
	}
	return &Pattern{text: s, whole: whole}, nil
}

func (p *Pattern) String() string { return p.text }

// Orders implements TagOrder.
func (p *Pattern) Orders(tag string) bool { return p.whole.MatchString(tag) }

// Newer implements TagOrder. Of two tags whose groups are equal, neither is newer.
func (p *Pattern) Newer(a, b string) bool {
	first, second := p.whole.FindStringSubmatch(a), p.whole.FindStringSubmatch(b)
	return first != nil && second != nil && compareGroups(first, second) > 0
}

// Highest implements TagOrder. It breaks a tie by name, so that the order of the registry's list does not matter.
func (p *Pattern) Highest(current string, tags []string) string {
	best := p.whole.FindStringSubmatch(current)
	if best == nil {
		return current
	}
	for _, tag := range tags {
		if match := p.whole.FindStringSubmatch(tag); match != nil {
			if order := compareGroups(match, best); order > 0 || order == 0 && best[0] != current && tag > best[0] {
				best = match
			}
		}
	}
	return best[0]
}

func compareGroups(a, b []string) int {
	return slices.CompareFunc(a[1:], b[1:], func(a, b string) int {
		return slices.CompareFunc(digitsOrText.FindAllString(a, -1), digitsOrText.FindAllString(b, -1), compareNumbersOrText)
	})
}

// compareNumbersOrText compares numbers as text too, so that they may have any length.
func compareNumbersOrText(a, b string) int {
	if isNumber(a) && isNumber(b) {
		a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
		return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
	}
	return strings.Compare(a, b)
}

func isNumber(s string) bool { return strings.Trim(s, "0123456789") == "" }

// SuggestPattern returns an expression for the tags that differ from this one in their numbers and commit hashes.
func SuggestPattern(tag string) string {
	return tagWord.ReplaceAllStringFunc(tag, func(word string) string {
		if commitHash.MatchString(word) && !isNumber(word) {
			if word[0] == 'g' {
				return "g[0-9a-f]+"
			}
			return "[0-9a-f]+"
		}
		return digitsOrText.ReplaceAllStringFunc(word, func(part string) string {
			if isNumber(part) {
				return `(\d+)`
			}
			return regexp.QuoteMeta(part)
		})
	})
}
