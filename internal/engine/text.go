package engine

import (
	"strings"

	"shipkeeper.dev/shipkeeper/internal/text"
)

const (
	// maxMessage is what an Event may hold, and keeps a status of 50 targets small.
	maxMessage = 1024
	// maxName is the longest name of an object. An owner reference may claim a longer one.
	maxName = 253
)

// printable returns a message as one line of at most limit bytes, with control characters written as Go escapes.
// Messages quote what users and servers wrote, and end up on terminals. The API server stores the result
// unchanged, so comparing the two finds no change.
func printable(message string, limit int) string {
	const ellipsis = "..."
	line := text.Printable(strings.ToValidUTF8(message, ""))
	if len(line) > limit {
		return strings.ToValidUTF8(line[:limit-len(ellipsis)], "") + ellipsis
	}
	return line
}
