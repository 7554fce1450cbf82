// Package window tells whether a recurring period is open. It is pure.
package window

import (
	"errors"
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // Neither the operator's image nor every machine that runs the plugin has time zone files.

	"github.com/robfig/cron/v3"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
)

// Window is a parsed recurring period.
type Window struct {
	schedule cron.Schedule
	duration time.Duration
	zone     *time.Location
}

// Windows lists periods, of which one must be open.
type Windows []Window

// Parse returns an error that says what to write instead.
func Parse(given v1alpha1.Window) (Window, error) {
	var w Window
	var err error
	if w.zone, err = time.LoadLocation(given.TimeZone); err != nil || w.zone == time.Local {
		return w, fmt.Errorf("%q is not a time zone: write one such as Europe/Berlin", given.TimeZone)
	}
	if w.duration, err = given.Duration.Parse(0); err != nil {
		return w, err
	}
	if w.duration == 0 {
		return w, errors.New("a window of no length never opens: write a duration such as 2h")
	}
	// The parser would also take a TZ= prefix, and panics on some.
	if !strings.ContainsAny(given.Schedule, "=@") {
		w.schedule, err = cron.ParseStandard(given.Schedule)
	}
	if w.schedule == nil || err != nil {
		return w, fmt.Errorf(`%q is not a cron line: write five fields, such as "0 2 * * 1-5"`, given.Schedule)
	}
	if w.schedule.Next(time.Date(2024, time.January, 1, 0, 0, 0, 0, w.zone)).IsZero() {
		return w, fmt.Errorf("%q names a date that never comes: check its day and month", given.Schedule)
	}
	return w, nil
}

// Open tells whether the window is open, and when it next closes or opens. One that opens again before it closes stays open then.
func (w Window) Open(now time.Time) (open bool, changesAt time.Time) {
	start := w.schedule.Next(now.Add(-w.duration).In(w.zone))
	if start.IsZero() || start.After(now) {
		return false, start
	}
	return true, start.Add(w.duration)
}

// Open tells whether any window is open, and if not, when the next one opens. With no windows, it is always open.
func (all Windows) Open(now time.Time) (open bool, next time.Time) {
	for _, w := range all {
		open, changesAt := w.Open(now)
		if open {
			return true, time.Time{}
		}
		next = deadline.Earliest(next, changesAt)
	}
	return len(all) == 0, next
}
