// Package text makes what users and servers wrote safe to show, in a status, an Event, a log or a terminal.
package text

import (
	"strconv"
	"strings"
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
