package rowkit_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func pages(t *testing.T) []string {
	docs, err := filepath.Glob("docs/*.md")
	require.NoError(t, err)
	return append(docs, "README.md", "CONTRIBUTING.md")
}

// unspaced lets an excerpt differ from its source in indentation and alignment.
func unspaced(text string) string { return strings.Join(strings.Fields(text), " ") }

var goBlock = regexp.MustCompile("(?s)```go\r?\n(.*?)```")

func TestGoInTheDocsIsCompiled(t *testing.T) {
	var sources strings.Builder
	require.NoError(t, filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".go") {
			sources.WriteString(read(t, path))
		}
		return err
	}))
	compiled := unspaced(sources.String())
	for _, page := range pages(t) {
		for _, block := range goBlock.FindAllStringSubmatch(read(t, page), -1) {
			assert.True(t, strings.Contains(compiled, unspaced(block[1])), "%s: no Go file holds this excerpt:\n%s", page, block[1])
		}
	}
}

var localLink = regexp.MustCompile(`\]\(([\w./-]*[./][\w./-]*)(?:#[\w-]*)?\)`)

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	for _, page := range pages(t) {
		for _, link := range localLink.FindAllStringSubmatch(read(t, page), -1) {
			_, err := os.Stat(filepath.Join(filepath.Dir(page), link[1]))
			assert.NoError(t, err, page)
		}
		if strings.HasPrefix(page, "docs") {
			assert.Contains(t, read(t, "README.md"), "("+filepath.ToSlash(page)+")", "the README lists every page")
		}
	}
}

func TestREADMEShowsTheRealFailure(t *testing.T) {
	shown := regexp.MustCompile("(?s)```console\r?\n(.*?)```").FindStringSubmatch(read(t, "README.md"))
	require.NotNil(t, shown)
	output, err := exec.Command("go", "test", "-tags=failing", "./examples/failing").CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, unspaced(string(output)), unspaced(shown[1]))
}
