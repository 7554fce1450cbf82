package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	strictjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
)

// rawDocument is one document of a file, as JSON.
type rawDocument struct {
	line int
	json []byte
}

// Parse returns the objects in one file's content. A List is replaced by its items.
func Parse(file string, data []byte) ([]Document, error) {
	// Windows PowerShell saves redirected output as UTF-16.
	data, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if bytes.ContainsRune(data, 0) {
		return nil, fmt.Errorf("%s: this is not UTF-8 text, nor UTF-16 with a byte-order mark", file)
	}
	// Files that were concatenated have byte-order marks in the middle.
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "").Replace(string(data))
	raws, isJSON := splitJSON(text)
	if !isJSON {
		if raws, err = splitYAML(text); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	var documents []Document
	for _, p := range raws {
		source := fmt.Sprintf("%s:%d", file, p.line)
		var value any
		duplicates, err := strictjson.UnmarshalStrict(p.json, &value)
		if err := errors.Join(append(duplicates, err)...); err != nil {
			return nil, fmt.Errorf("%s: %w", source, err)
		}
		if documents, err = appendObjects(documents, source, value); err != nil {
			return nil, err
		}
	}
	return documents, nil
}

// splitJSON reads a stream of objects, as jq prints them.
func splitJSON(text string) (raws []rawDocument, isJSON bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	for {
		var raw json.RawMessage
		if err := decoder.Decode(&raw); err != nil {
			return raws, errors.Is(err, io.EOF)
		}
		start := int(decoder.InputOffset()) - len(raw)
		raws = append(raws, rawDocument{line: 1 + strings.Count(text[:start], "\n"), json: raw})
	}
}

var (
	boundary     = regexp.MustCompile(`^(---|\.\.\.)(\s|$)|^%(YAML|TAG) `)
	noBreakSpace = regexp.MustCompile(`^ *(- )?([\w./=-]+:|-)?\x{a0}`)
	slashComment = regexp.MustCompile(`(^|\s)//`)
	tabIndent    = regexp.MustCompile(`(?m)^ *\t`)
	mergeKey     = regexp.MustCompile(`<<\s*:`)
)

func splitYAML(text string) ([]rawDocument, error) {
	raws, bodies := []rawDocument{{line: 1}}, [][]byte{nil}
	for i, line := range strings.SplitAfter(text, "\n") {
		if cause := pasteMistake(line); cause != "" {
			return nil, fmt.Errorf("line %d %s", i+1, cause)
		}
		if boundary.MatchString(line) {
			// The blank lines make the parser's line numbers match those of the file.
			raws, bodies = append(raws, rawDocument{line: i + 1}), append(bodies, bytes.Repeat([]byte("\n"), i))
			if !strings.HasPrefix(line, "---") {
				line = "\n"
			}
		}
		bodies[len(bodies)-1] = append(bodies[len(bodies)-1], line...)
	}
	for i, body := range bodies {
		convert := yaml.YAMLToJSONStrict
		if mergeKey.Match(body) {
			// The strict parser would report a key that overrides a merged key as a duplicate.
			convert = yaml.YAMLToJSON
		}
		var err error
		if raws[i].json, err = convert(body); err != nil {
			return nil, withHint(err, body)
		}
	}
	return raws, nil
}

// withHint adds a likely cause to a YAML error, and puts the parser's list of problems on one line.
func withHint(err error, body []byte) error {
	err = errors.New(strings.NewReplacer(":\n  ", ": ", "\n  ", "; ").Replace(err.Error()))
	switch {
	case slashComment.Match(body):
		return fmt.Errorf("%w (neither JSON nor YAML has // comments)", err)
	case tabIndent.Match(body):
		return fmt.Errorf("%w (YAML is indented with spaces, not tabs)", err)
	}
	return err
}

// pasteMistake describes damage that copying from a web page has done to a line, or returns "". The parser would read a no-break
// space as part of a key.
func pasteMistake(line string) string {
	switch {
	case strings.HasPrefix(line, "```"):
		return "is a Markdown code fence: remove it"
	case noBreakSpace.MatchString(line):
		return "has a no-break space (U+00A0): replace it with an ordinary space"
	}
	return ""
}

func appendObjects(documents []Document, source string, value any) ([]Document, error) {
	switch value := value.(type) {
	case nil:
		return documents, nil
	case []any:
		for i, item := range value {
			var err error
			if documents, err = appendObjects(documents, fmt.Sprintf("%s, item %d", source, i+1), item); err != nil {
				return nil, err
			}
		}
		return documents, nil
	case map[string]any:
		document := Document{Source: source}
		document.Object = value
		if items, listed := value["items"]; listed && strings.HasSuffix(document.GetKind(), "List") {
			return appendObjects(documents, source, items)
		}
		switch document.GetKind() {
		case "":
			return nil, fmt.Errorf("%s: the field kind is missing", source)
		case "List":
			return nil, fmt.Errorf("%s: the field items is missing", source)
		}
		return append(documents, document), nil
	}
	return nil, fmt.Errorf("%s: this is not a Kubernetes object: write YAML or JSON with apiVersion and kind", source)
}
