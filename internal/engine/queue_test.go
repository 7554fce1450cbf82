package engine

import (
	"github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = ginkgo.Describe("The work queue", func() {
	ginkgo.It("serves namespaces in turn, each in order", func() {
		q := &fairQueue[string]{items: map[string][]string{}, namespaceOf: func(item string) string { return item[:1] }}
		for _, item := range []string{"a1", "a2", "a3", "b1", "c1", "b2"} {
			q.Push(item)
		}
		var served []string
		for q.Len() > 0 {
			served = append(served, q.Pop())
		}
		Expect(served).To(Equal([]string{"a1", "b1", "c1", "a2", "b2", "a3"}))
		Expect(q.items).To(BeEmpty())
	})
})
