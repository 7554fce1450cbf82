package events

import (
	"strconv"
	"testing"
	"time"

	"github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestEvents(t *testing.T) {
	RegisterFailHandler(ginkgo.Fail)
	ginkgo.RunSpecs(t, "Events")
}

var _ = ginkgo.Describe("The Event queue", func() {
	start := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	var q *eventQueue
	ginkgo.BeforeEach(func() { q = newEventQueue(5) })
	// The first letter of a message is its namespace.
	push := func(message string, at time.Time) bool {
		return q.push(message[:1], &corev1.Event{Message: message, FirstTimestamp: metav1.NewTime(at)})
	}
	drain := func(now time.Time) (messages []string) {
		for event, _ := q.pop(now); event != nil; event, _ = q.pop(now) {
			messages = append(messages, event.Message)
		}
		return messages
	}

	ginkgo.It("serves namespaces in turn, and drops only from the one that floods it", func() {
		for i := range 20 {
			Expect(push("a"+strconv.Itoa(i), start)).To(Equal(i >= 5))
		}
		push("b0", start)
		push("b1", start)
		push("a20", start)
		Expect(drain(start.Add(quietPeriod))).To(Equal([]string{"a0", "b0", "a1", "b1", "a2"}))
		Expect(q).To(Equal(&eventQueue{capacity: 5, namespaces: map[string]*namespaceQueue{}, order: []*namespaceQueue{}}))
	})

	ginkgo.It("holds back only the namespace that is in a burst, and not for ever", func() {
		push("a0", start)
		push("b0", start)
		now := start.Add(time.Second)
		push("a1", now)
		Expect(drain(now)).To(Equal([]string{"b0"}))
		_, next := q.pop(now)
		Expect(next).To(Equal(now.Add(quietPeriod)))

		now = start.Add(longestDelay)
		push("a2", now)
		Expect(drain(now)).To(Equal([]string{"a0"}))
	})
})
