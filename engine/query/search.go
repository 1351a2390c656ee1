package query

// A SearchSpec is a test of text, for [Search] and [SearchQueryFn].
type SearchSpec interface{ searchType() string }

// ContainsSearch accepts text that contains Value.
type ContainsSearch struct {
	Value         string `json:"value"`
	CaseSensitive bool   `json:"caseSensitive,omitzero"`
}

// InsensitiveContainsSearch accepts text that contains Value in any case.
type InsensitiveContainsSearch struct {
	Value string `json:"value"`
}

// FragmentSearch accepts text that contains every one of Values.
type FragmentSearch struct {
	Values        []string `json:"values"`
	CaseSensitive bool     `json:"caseSensitive,omitzero"`
}

// RegexSearch accepts text in which Pattern finds a match.
type RegexSearch struct {
	Pattern string `json:"pattern"`
}

// AllSearch accepts any text.
type AllSearch struct{}

func (ContainsSearch) searchType() string            { return "contains" }
func (InsensitiveContainsSearch) searchType() string { return "insensitive_contains" }
func (FragmentSearch) searchType() string            { return "fragment" }
func (RegexSearch) searchType() string               { return "regex" }
func (AllSearch) searchType() string                 { return "all" }
