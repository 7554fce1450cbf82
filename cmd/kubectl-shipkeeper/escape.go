package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"sigs.k8s.io/yaml"

	"shipkeeper.dev/shipkeeper/cmd/kubectl-shipkeeper/internal/manifest"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// Text from the cluster or from a file is untrusted. All output passes through the functions in this file, so that such text
// cannot start a new line, send commands to the terminal, or reorder what is shown.

// printable escapes invisible characters. All text output uses it.
var printable = text.Printable

// errorLines returns one line for each error that the plugin has joined. It does not split at a line break inside quoted text.
func errorLines(err error) []string {
	message := err.Error()
	//nolint:errorlint // Each wrapping error adds its own text, so the chain is unwrapped one step at a time.
	switch e := err.(type) {
	case *manifest.InvalidError:
		return e.Lines()
	case interface{ Unwrap() []error }:
		if joined := errors.Join(e.Unwrap()...); joined != nil && joined.Error() == message {
			var lines []string
			for _, part := range e.Unwrap() {
				lines = append(lines, errorLines(part)...)
			}
			return lines
		}
	}
	if inner := errors.Unwrap(err); inner != nil {
		if prefix, found := strings.CutSuffix(message, inner.Error()); found {
			lines := errorLines(inner)
			lines[0] = prefix + lines[0]
			return lines
		}
	}
	return []string{message}
}

// encodeJSON escapes the invisible characters that encoding/json leaves as they are.
func encodeJSON[R any](report R) ([]byte, error) {
	return escapedJSON(report, func(r rune) (escaped string) {
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped += fmt.Sprintf(`\u%04x`, unit)
		}
		return escaped
	})
}

// encodeYAML uses YAML's flow style, which looks like JSON, if the block style would contain an unescaped invisible character.
func encodeYAML[R any](report R) ([]byte, error) {
	flow, err := escapedJSON(report, func(r rune) string { return fmt.Sprintf(`\U%08x`, r) })
	if err != nil {
		return nil, err
	}
	block, err := yaml.JSONToYAML(flow)
	if bytes.ContainsFunc(block, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }) {
		return flow, nil
	}
	return block, err
}

func escapedJSON[R any](report R, escape func(rune) string) ([]byte, error) {
	encoded, err := json.MarshalIndent(report, "", "  ")
	var out []byte
	for line := range strings.SplitSeq(string(encoded), "\n") {
		out = append(out, text.Escape(line, escape)+"\n"...)
	}
	return out, err
}
