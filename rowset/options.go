package rowset

import (
	"math"

	"github.com/rowkit/rowkit/schema"
	"github.com/rowkit/rowkit/writer"
)

// Option sets a limit or a hint of a [Writer], a [Loader] or a [Copier]. Of two
// alike, the last wins.
type Option func(*settings)

type settings struct {
	writer.Config
	maxRows, maxTotalRows int
}

var (
	writerDefaults = settings{maxRows: math.MaxInt, maxTotalRows: math.MaxInt}
	// Drill's: enough rows to spread the cost of a batch, in vectors that an allocator can reuse.
	loaderDefaults = settings{maxRows: 4096, maxTotalRows: math.MaxInt, Config: writer.Config{MaxVectorBytes: 16 << 20}}
)

func (s settings) with(options []Option) settings {
	for _, option := range options {
		option(&s)
	}
	return s
}

// MaxRows caps the rows in a batch; below 1 it means 1. A loader's default is
// 4,096, and a writer has no cap.
func MaxRows(n int) Option { return func(s *settings) { s.maxRows = max(n, 1) } }

// MaxTotalRows caps the rows in all batches together, as a LIMIT does. A
// negative n means no cap, which is the default.
func MaxTotalRows(n int) Option {
	if n < 0 {
		n = math.MaxInt
	}
	return func(s *settings) { s.maxTotalRows = n }
}

// MaxVectorBytes caps each buffer of a batch: values, offsets and validity
// alike. An exact fit is allowed. A loader's default is 16 MiB. A writer's
// default, and the meaning of 0, is the 2 GiB that int32 offsets address.
func MaxVectorBytes(n int) Option { return func(s *settings) { s.MaxVectorBytes = n } }

// MaxBatchBytes caps the bytes that a batch's buffers hold together. The
// default, 0, is no cap.
func MaxBatchBytes(n int) Option { return func(s *settings) { s.MaxBatchBytes = n } }

// Reserve allocates each column for that many rows at once. It is only a hint.
func Reserve(rows int) Option { return func(s *settings) { s.Reserve = max(rows, 0) } }

// Project keeps only the columns at the given paths, such as "id" or "items.sku",
// in the order in which they are defined. The others still have writers, which
// take any value and store nothing. "*" keeps all, no path at all keeps nothing,
// and a path that names no column is ignored. It panics on a malformed path.
func Project(paths ...string) Option {
	parsed := make([]schema.Path, len(paths))
	for i, path := range paths {
		if path != "*" {
			parsed[i] = must(schema.ParsePath(path))
		}
	}
	return func(s *settings) { s.Project = parsed }
}
