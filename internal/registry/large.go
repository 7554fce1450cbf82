package registry

import (
	"bytes"
	"context"
	"errors"
	"io"
)

const (
	// usualAnswerBytes holds a token, a manifest or a page of a thousand tags. A namespace reads one larger answer at a time.
	usualAnswerBytes = 128 << 10
	// Past largeAnswerBytes, an answer also needs one of the turns that all namespaces share.
	largeAnswerBytes = 1 << 20
	hugeAnswerTurns  = 4
)

var errNoTurn = errors.New("no turn to read a large answer")

// turns limits how many answers are read at a time.
type turns chan struct{}

// readAnswer reads a body, and waits for a turn each time that it outgrows a size. Without turns, a tenant who names many
// registries could have each send its largest answer at once, and exhaust the operator's memory.
func readAnswer(ctx context.Context, body io.Reader, own, shared turns) ([]byte, error) {
	var answer bytes.Buffer
	for _, step := range []struct {
		size  int
		turns turns
	}{{usualAnswerBytes, own}, {largeAnswerBytes, shared}} {
		if _, err := answer.ReadFrom(io.LimitReader(body, int64(step.size-answer.Len()))); err != nil || answer.Len() < step.size {
			return answer.Bytes(), err
		}
		select {
		case step.turns <- struct{}{}:
			defer func() { <-step.turns }()
		case <-ctx.Done():
			return nil, errNoTurn
		}
	}
	return io.ReadAll(io.MultiReader(&answer, body))
}
