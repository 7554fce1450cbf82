package registry

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

var _ = Describe("A namespace with too many watches", func() {
	It("is refused another until one is idle, and takes no room from other namespaces", func() {
		c, err := New(Options{}, nil, "operator")
		Expect(err).NotTo(HaveOccurred())
		// A stopped Checker makes no requests.
		c.stop()
		told := 0
		ask := func(namespace string, i int) imageinfo.Answer {
			pass := c.Begin(fmt.Sprint(namespace, i), func() { told++ })
			defer pass.End()
			return pass.Tag(Request{Image: imageinfo.Image{Registry: "registry.example", Path: fmt.Sprint(i)}, Access: Access{Namespace: namespace}})
		}
		for i := range maxWatches {
			Expect(ask("noisy", i).Pending).To(BeTrue())
		}
		Expect(ask("noisy", maxWatches).Err).To(And(HaveField("Reason", imageinfo.Refused), MatchError(ContainSubstring("namespace noisy"))))
		Expect(ask("noisy", 0).Pending).To(BeTrue())
		Expect(ask("shop", 0).Pending).To(BeTrue())
		c.sweep(time.Now())
		Expect(told).To(BeZero())

		c.Forget("noisy0")
		c.sweep(time.Now())
		Expect(told).To(Equal(1))
		Expect(ask("noisy", maxWatches).Pending).To(BeTrue())
		Expect(c.watches).To(HaveLen(maxWatches + 1))
	})
})
