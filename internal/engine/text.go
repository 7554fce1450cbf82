package engine

import (
	"strconv"
	"strings"
	"unicode"
)

const (
	// maxMessage is what an Event may hold, and keeps a status of 50 targets small.
	maxMessage = 1024
	// maxName is the longest name of an object. An owner reference may claim a longer one.
	maxName = 253
)

// printable returns text as one line of at most limit bytes, with control characters written as Go escapes.
// Messages quote what users and servers wrote, and end up on terminals. The API server stores the result
// unchanged, so comparing the two finds no change.
func printable(text string, limit int) string {
	const ellipsis = "..."
	var line strings.Builder
	for _, r := range strings.ToValidUTF8(text, "") {
		if unicode.IsGraphic(r) {
			line.WriteRune(r)
		} else {
			line.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
		if line.Len() > limit {
			return strings.ToValidUTF8(line.String()[:limit-len(ellipsis)], "") + ellipsis
		}
	}
	return line.String()
}
