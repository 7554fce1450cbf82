package plan

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// maxClockSkew is how far ahead another machine's clock is assumed to be at most.
const maxClockSkew = time.Minute

// apiTime drops the fraction of a second, as the API server does. A record that is read back then equals the saved one.
func apiTime(t time.Time) metav1.Time { return metav1.NewTime(t.Truncate(time.Second)) }

// endOfSecond is the latest time that a stored timestamp can stand for.
func endOfSecond(t time.Time) time.Time { return t.Add(time.Second) }
