// Package text makes what users and servers wrote safe to show in a status, an Event, a log or a terminal. It is pure.
package text

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Printable writes line breaks, control characters, bidirectional marks and other invisible characters as Go escapes.
func Printable(text string) string {
	return Escape(strings.ToValidUTF8(text, string(utf8.RuneError)), func(r rune) string {
		return strings.Trim(strconv.QuoteRuneToGraphic(r), "'")
	})
}

// Escape replaces each invisible character with what spell returns for it.
func Escape(text string, spell func(rune) string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(spell(r))
		}
	}
	return out.String()
}

const (
	// maxMessage is what an Event may hold, and keeps a status of 50 targets small.
	maxMessage = 1024
	// maxName is the longest name of an object. An owner reference may claim a longer one.
	maxName = 253
)

// Message returns a message as one printable line that fits into an Event or a status.
// The API server stores the result unchanged, so comparing it with the stored message finds no change.
func Message(message string) string {
	return Shorten(Printable(strings.ToValidUTF8(message, "")), maxMessage)
}

// Name is Message for the name or the kind of an object.
func Name(name string) string {
	return Shorten(Printable(strings.ToValidUTF8(name, "")), maxName)
}

// Shorten cuts text to at most limit bytes, between two characters, and ends it with "..." if it was cut.
func Shorten(text string, limit int) string {
	const ellipsis = "..."
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len(ellipsis)], "") + ellipsis
}

// Capitalize makes a clause that starts with an ASCII letter the start of a sentence.
func Capitalize(clause string) string {
	first := min(len(clause), 1)
	return strings.ToUpper(clause[:first]) + clause[first:]
}

// Sentences joins those of its arguments that are not empty, with full stops between them.
func Sentences(sentences ...string) string {
	return strings.Join(slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" }), ". ")
}

// Time gives the form that messages and the restart annotation use, such as 2027-01-10T06:00:00Z.
func Time(t time.Time) string { return t.UTC().Format(time.RFC3339) }
