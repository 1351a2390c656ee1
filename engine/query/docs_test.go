package query

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheManualListsEveryType(t *testing.T) {
	manual, err := os.ReadFile("../../docs/druid.md")
	require.NoError(t, err)
	for name := range Members() {
		assert.Contains(t, string(manual), "`"+name+"`")
	}
}
