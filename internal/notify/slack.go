package notify

import (
	"fmt"
	"regexp"
	"strings"

	"shipkeeper.dev/shipkeeper/internal/text"
)

// maxSlackTargets keeps the text under the 4,000 characters that Slack and Google Chat show.
const (
	maxSlackTargets = 10
	maxSlackText    = 3500
)

type slackBody struct {
	Text string `json:"text"`
}

var (
	// Slack and Google Chat write mentions and links between < and >. A backtick would end the code block.
	slackEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "`", "'")
	// Mattermost needs no brackets for a mention. It ignores one in a code block, but a client that shows plain text may not.
	groupMention = regexp.MustCompile(`(?i)@(channel|here|all|everyone|group)\b`)
)

// slackMessage puts all that a workload or a record could have written into a code block, where no chat reads it as markup.
func slackMessage(p Policy, m message) slackBody {
	lines := []string{m[0].headline(), m[0].description(), "Next: " + m[0].command()}
	for _, i := range m[:min(len(m), maxSlackTargets)] {
		lines = append(lines, "- "+text.Name(i.target().String()))
	}
	if len(m) > maxSlackTargets {
		lines = append(lines, fmt.Sprintf("- and %d more", len(m)-maxSlackTargets))
	}
	block := groupMention.ReplaceAllString(slackEscaper.Replace(strings.Join(lines, "\n")), "(at)$1")
	return slackBody{Text: fmt.Sprintf("Shipkeeper %s from `%s %s`\n```\n%s\n```",
		strings.ToLower(string(m[0].severity())), p.Kind, p.Key, text.Shorten(block, maxSlackText))}
}
