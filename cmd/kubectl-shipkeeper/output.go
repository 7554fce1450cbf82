package main

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/duration"
	"k8s.io/cli-runtime/pkg/printers"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
)

// format is the value of --output. An empty value means text.
type format string

func (f *format) String() string { return string(*f) }
func (f *format) Type() string   { return "format" }

func (f *format) Set(value string) error {
	if value != "json" && value != "yaml" {
		return errors.New("write json or yaml")
	}
	*f = format(value)
	return nil
}

// printReport prints a report as JSON or YAML if --output asks for that, and otherwise calls text.
func printReport[R any](s *session, report R, text func()) error {
	var encoded []byte
	var err error
	switch s.format {
	case "json":
		encoded, err = encodeJSON(report)
	case "yaml":
		encoded, err = encodeYAML(report)
	default:
		text()
		return nil
	}
	if err == nil {
		_, err = s.Out.Write(encoded)
	}
	return err
}

// printLine prints one line on stdout.
func (s *session) printLine(format string, args ...any) {
	fmt.Fprintln(s.Out, printable(fmt.Sprintf(format, args...)))
}

// printNote prints one line on stderr, so that stdout stays valid JSON or YAML.
func (s *session) printNote(format string, args ...any) {
	fmt.Fprintln(s.ErrOut, printable(fmt.Sprintf(format, args...)))
}

const red, green, yellow, plain = "\x1b[31m", "\x1b[32m", "\x1b[33m", "\x1b[0m"

var colours = map[string]string{
	string(healthStalled): red, string(healthDegraded): red,
	string(healthNotReady): yellow, string(healthWarning): yellow, string(healthHealthy): green,
	string(verdictApplies): green, string(v1alpha1.StateFailed): red, string(v1alpha1.StateConflict): yellow, string(v1alpha1.StateWouldChange): yellow,
}

// table prints aligned rows, the first of which is the header. It does not use text/tabwriter, which counts colour codes as width.
func (s *session) table(rows [][]string) {
	if len(rows) < 2 {
		return
	}
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(printable(cell)))
		}
	}
	coloured := printers.AllowsColorOutput(s.Out)
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			cell = printable(cell)
			padding := strings.Repeat(" ", widths[i]-utf8.RuneCountInString(cell)+3)
			if colour := colours[cell]; colour != "" && coloured {
				cell = colour + cell + plain
			}
			line.WriteString(cell + padding)
		}
		fmt.Fprintln(s.Out, strings.TrimRight(line.String(), " "))
	}
}

// targetReport is a policy's state on one node or workload.
type targetReport struct {
	Kind      string         `json:"kind"`
	Namespace string         `json:"namespace,omitempty"`
	Name      string         `json:"name"`
	State     v1alpha1.State `json:"state"`
	Cause     v1alpha1.Cause `json:"cause,omitempty"`
	Message   string         `json:"message,omitempty"`
}

func targetReports(targets []v1alpha1.TargetStatus) []targetReport {
	reports := []targetReport{}
	for _, t := range targets {
		reports = append(reports, targetReport{Kind: t.Kind, Namespace: t.Namespace, Name: t.Name, State: t.State, Cause: t.Cause, Message: t.Message})
	}
	return reports
}

func (s *session) targetTable(targets []targetReport) {
	rows := [][]string{{"TARGET", "STATE", "MESSAGE"}}
	for _, t := range targets {
		rows = append(rows, []string{kube.Ref{Kind: t.Kind, Namespace: t.Namespace, Name: t.Name}.String(), string(t.State), withCause(t.Cause, t.Message)})
	}
	s.table(rows)
}

func withCause(cause v1alpha1.Cause, message string) string {
	if cause == "" {
		return message
	}
	return string(cause) + ": " + message
}

func ago(t time.Time) string {
	return duration.HumanDuration(time.Since(t))
}
