package arrowset

import (
	"fmt"

	"github.com/apache/arrow-go/v18/arrow/memory"
)

// defaultFileBufferBytes is arrow-go's own limit on an IPC message: far more
// than a batch usually takes, and little enough to waste on a corrupt length.
const defaultFileBufferBytes = 256 << 20

// An Option changes how Arrow's data becomes row sets.
type Option func(*config)

type config struct {
	copy           bool
	validate       bool
	maxBufferBytes int
}

func (c config) with(opts []Option) config {
	for _, opt := range opts {
		opt(&c)
	}
	return c
}

// Copy makes row sets that share no memory with Arrow, and validates them in
// full. Use it for memory that C owns, or that will be used again.
func Copy() Option {
	return func(c *config) { c.copy, c.validate = true, true }
}

// MaxBufferBytes limits what one allocation may take on the word of the input:
// an IPC stream's message, a decompressed buffer or page, a decoded column. The
// default is 256 MiB for files, and for data in memory what int32 offsets
// address. It panics unless n is positive.
func MaxBufferBytes(n int) Option {
	if n <= 0 {
		panic(fmt.Sprintf("arrowset: MaxBufferBytes(%d); give a positive size", n))
	}
	return func(c *config) { c.maxBufferBytes = n }
}

func (c config) checkBuffer(count, width int) error {
	if count < 0 || count > c.maxBufferBytes/width {
		return fmt.Errorf("%.0f bytes are needed at once, past the limit of %d; if the data is sound, use smaller batches or raise MaxBufferBytes",
			float64(count)*float64(width), c.maxBufferBytes)
	}
	return nil
}

// allocator holds arrow-go's readers to the limit. An allocator can only
// refuse by panicking, which guard turns back into the error.
type allocator struct{ config }

func (a allocator) Allocate(size int) []byte { return a.Reallocate(size, nil) }

func (a allocator) Reallocate(size int, old []byte) []byte {
	if err := a.checkBuffer(size, 1); err != nil {
		panic(err)
	}
	// Not the default allocator, which a build tag can hand to C.
	return memory.NewGoAllocator().Reallocate(size, old)
}

func (allocator) Free([]byte) {}
