package plan

import (
	"errors"
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // Neither the operator's image nor every machine that runs the plugin has time zone files.

	"github.com/robfig/cron/v3"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

type window struct {
	schedule cron.Schedule
	duration time.Duration
	zone     *time.Location
}

type windows []window

func parseWindow(given v1alpha1.Window) (window, error) {
	var w window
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

// open tells whether a rollout may start now, and if not, when the next window opens.
func (all windows) open(now time.Time) (open bool, next time.Time) {
	for _, w := range all {
		start := w.schedule.Next(now.Add(-w.duration).In(w.zone))
		switch {
		case start.IsZero():
		case !start.After(now):
			return true, time.Time{}
		case next.IsZero() || start.Before(next):
			next = start
		}
	}
	return len(all) == 0, next
}
