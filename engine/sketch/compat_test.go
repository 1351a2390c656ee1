package sketch_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/engine/sketch"
)

// The files in testdata/compat stand for sketches that users have stored. Add
// to them, but never write one again: a failure here is a broken promise.
func compatible() map[string]sketch.Sketch {
	return map[string]sketch.Sketch{
		"tuple-empty":      tupleOf(16, 2, 0, 0),
		"tuple-exact":      tupleOf(16, 2, 0, 10),
		"tuple-sampled":    tupleOf(16, 3, 0, 1000),
		"tuple-no-entries": tupleOf(16, 1, 0, 1000).Filter(none),
		"theta-empty":      tupleOf(16, 0, 0, 0),
		"theta-single":     tupleOf(16, 0, 0, 1),
		"theta-exact":      tupleOf(16, 0, 0, 10),
		"theta-sampled":    tupleOf(16, 0, 0, 1000),
		"hll-empty":        hllOf(8, sketch.HLL4, 0, 0),
		"hll-list":         hllOf(8, sketch.HLL4, 0, 5),
		"hll-set":          hllOf(8, sketch.HLL4, 0, 20),
		"hll-dense-4":      hllOf(8, sketch.HLL4, 0, 1000),
		"hll-dense-6":      hllOf(8, sketch.HLL6, 0, 1000),
		"hll-dense-8":      hllOf(8, sketch.HLL8, 0, 1000),
		"kll-empty":        kllOf(50, 0, 0),
		"kll-single":       kllOf(50, 0, 1),
		"kll-exact":        kllOf(50, 0, 20),
		"kll-sampled":      kllOf(50, 0, 200),
	}
}

func TestStoredSketchesStayCompatible(t *testing.T) {
	for name, rebuilt := range compatible() {
		stored, err := os.ReadFile(filepath.Join("testdata", "compat", name+".sk"))
		require.NoError(t, err)
		assert.Equal(t, stored, marshal(t, decode[sketch.Sketch](t, stored)), name)
		if s, ok := rebuilt.(*sketch.KLL); ok && s.RankError() > 0 {
			assert.True(t, sketch.SameContent(stored, marshal(t, rebuilt)), name)
		} else {
			assert.Equal(t, stored, marshal(t, rebuilt), name)
		}
	}
}
