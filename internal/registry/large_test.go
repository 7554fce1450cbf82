package registry

import (
	"context"
	"io"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("A large answer", func() {
	It("waits for its namespace's turn, and for a shared one only if it is huge", func(ctx context.Context) {
		own, other, shared := make(turns, 1), make(turns, 1), make(turns, 1)
		large, huge := strings.Repeat("x", 2*usualAnswerBytes), strings.Repeat("x", 2*largeAnswerBytes)
		rest, slow := io.Pipe()
		go func() { _, _ = readAnswer(ctx, io.MultiReader(strings.NewReader(huge), rest), own, shared) }()
		Eventually(shared).Should(HaveLen(1))

		expired, cancel := context.WithCancel(ctx)
		cancel()
		Expect(readAnswer(ctx, strings.NewReader("usual"), own, shared)).To(BeEquivalentTo("usual"))
		Expect(readAnswer(expired, strings.NewReader(large), own, shared)).Error().To(MatchError(errNoTurn))
		Expect(readAnswer(ctx, strings.NewReader(large), other, shared)).To(BeEquivalentTo(large))
		Expect(readAnswer(expired, strings.NewReader(huge), other, shared)).Error().To(MatchError(errNoTurn))
		Expect(slow.Close()).To(Succeed())
		Expect(readAnswer(ctx, strings.NewReader(huge), own, shared)).To(BeEquivalentTo(huge))
	})
})
