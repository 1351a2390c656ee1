package sketch_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/engine/sketch"
)

// Java's files hold the keys 0 to n-1 at 4096 nominal entries, untrimmed.
func TestSketchesWrittenByJava(t *testing.T) {
	corpus := os.Getenv("ROWKIT_CORPUS")
	if corpus == "" {
		t.Skip("set ROWKIT_CORPUS to read the sketches that Java wrote")
	}
	paths, err := filepath.Glob(filepath.Join(corpus, "sketches", "java", "*.sk"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	name := regexp.MustCompile(`^(?:theta|aod_(\d))_(?:n(\d+)|non_empty_no_entries)_`)

	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			data, err := os.ReadFile(path)
			require.NoError(t, err)
			java := decode[*sketch.Tuple](t, data)
			match := name.FindStringSubmatch(filepath.Base(path))
			require.NotNil(t, match)
			width, _ := strconv.Atoi(match[1]) // 0 for theta
			require.Equal(t, width, java.Width())
			if width == 0 || java.Len() < 2 {
				assert.Equal(t, data, marshal(t, java), "with no table order to differ in, the bytes are Java's")
			}

			if match[2] == "" {
				assert.Zero(t, java.Len())
				assert.False(t, java.IsEmpty())
				assert.InEpsilon(t, 0.01, java.Theta(), 1e-6)
				return
			}
			n, _ := strconv.Atoi(match[2])
			trimmed, err := sketch.Union(4096, java)
			require.NoError(t, err)
			assert.Equal(t, marshal(t, trimmed), marshal(t, tupleOf(4096, width, 0, n)))
			if n == 10_000 {
				assert.Equal(t, 10013.156953213305, java.Estimate())
			}
		})
	}
}
