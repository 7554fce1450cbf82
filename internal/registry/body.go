package registry

import (
	"bytes"
	"context"
	"errors"
	"io"
)

const (
	// usualResponseBytes is enough for a token, a manifest or a page of a thousand tags. A namespace reads only one larger
	// response at a time.
	usualResponseBytes = 128 << 10
	// A response over largeResponseBytes also needs one of the slots that all namespaces share.
	largeResponseBytes = 1 << 20
	hugeResponseSlots  = 4
)

var errNoReadSlot = errors.New("no free slot to read a large response")

// semaphore limits how many responses are read at a time.
type semaphore chan struct{}

// readBody reads a response's body, and waits for a slot each time that the body passes a size threshold. Otherwise a tenant
// could name many registries, have each send its largest response at once, and exhaust the operator's memory.
func readBody(ctx context.Context, body io.Reader, own, shared semaphore) ([]byte, error) {
	var buffer bytes.Buffer
	for _, step := range []struct {
		size  int
		slots semaphore
	}{{usualResponseBytes, own}, {largeResponseBytes, shared}} {
		if _, err := buffer.ReadFrom(io.LimitReader(body, int64(step.size-buffer.Len()))); err != nil || buffer.Len() < step.size {
			return buffer.Bytes(), err
		}
		select {
		case step.slots <- struct{}{}:
			defer func() { <-step.slots }()
		case <-ctx.Done():
			return nil, errNoReadSlot
		}
	}
	return io.ReadAll(io.MultiReader(&buffer, body))
}
