package gen_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/rowset/gen"
)

func TestEveryDisguiseHoldsTheSameRows(t *testing.T) {
	for seed := range uint64(60) {
		want := gen.RowSet(gen.Schema(seed), int(seed%23), seed)
		require.NoError(t, want.Validate())
		for name, got := range gen.Layouts(want, gen.Seed(seed)) {
			require.NoError(t, got.Validate(), "seed %d, %s", seed, name)
			require.Equal(t, want.String(), got.String(), "seed %d, %s", seed, name)
		}
		for name, stream := range gen.Streams(want, gen.Seed(seed)) {
			got, err := rowset.Collect(stream)
			require.NoError(t, err)
			require.Equal(t, want.String(), got.String(), "seed %d, %s", seed, name)
		}
	}
}
