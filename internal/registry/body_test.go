package registry

import (
	"context"
	"io"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("A large response", func() {
	It("waits for its namespace's slot, and for a shared one only if it is huge", func(ctx context.Context) {
		own, other, shared := make(semaphore, 1), make(semaphore, 1), make(semaphore, 1)
		large, huge := strings.Repeat("x", 2*usualResponseBytes), strings.Repeat("x", 2*largeResponseBytes)
		rest, slow := io.Pipe()
		go func() { _, _ = readBody(ctx, io.MultiReader(strings.NewReader(huge), rest), own, shared) }()
		Eventually(shared).Should(HaveLen(1))

		expired, cancel := context.WithCancel(ctx)
		cancel()
		Expect(readBody(ctx, strings.NewReader("usual"), own, shared)).To(BeEquivalentTo("usual"))
		Expect(readBody(expired, strings.NewReader(large), own, shared)).Error().To(MatchError(errNoReadSlot))
		Expect(readBody(ctx, strings.NewReader(large), other, shared)).To(BeEquivalentTo(large))
		Expect(readBody(expired, strings.NewReader(huge), other, shared)).Error().To(MatchError(errNoReadSlot))
		Expect(slow.Close()).To(Succeed())
		Expect(readBody(ctx, strings.NewReader(huge), own, shared)).To(BeEquivalentTo(huge))
	})
})
