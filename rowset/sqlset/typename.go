package sqlset

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/rowkit/rowkit/schema"
)

// typeOfName holds the scalar types that common drivers name.
var typeOfName = func() map[string]schema.Type {
	types := map[string]schema.Type{}
	add := func(t schema.Type, names ...string) {
		for _, name := range names {
			types[name] = t
		}
	}
	add(schema.Bool, "BOOLEAN", "BOOL")
	add(schema.Int8, "TINYINT")
	add(schema.Int16, "SMALLINT", "INT2")
	add(schema.Int32, "INTEGER", "INT", "INT4", "MEDIUMINT")
	add(schema.Int64, "BIGINT", "INT8")
	add(schema.Uint8, "UTINYINT", "UNSIGNED TINYINT")
	add(schema.Uint16, "USMALLINT", "UNSIGNED SMALLINT")
	add(schema.Uint32, "UINTEGER", "UNSIGNED INT")
	add(schema.Uint64, "UBIGINT", "UNSIGNED BIGINT")
	add(schema.Float32, "FLOAT", "REAL", "FLOAT4")
	add(schema.Float64, "DOUBLE", "DOUBLE PRECISION", "FLOAT8")
	add(schema.Decimal(0, 0), "DECIMAL", "NUMERIC")
	add(schema.Decimal(maxPrecision, 0), "HUGEINT", "UHUGEINT", "BIGNUM")
	add(schema.String, "VARCHAR", "TEXT", "CHAR", "CHARACTER", "CHARACTER VARYING", "BPCHAR", "NCHAR", "NVARCHAR",
		"CLOB", "ENUM", "JSON", "JSONB")
	add(schema.Binary, "BLOB", "BYTEA", "BINARY", "VARBINARY", "UUID")
	add(schema.Date, "DATE")
	add(schema.Time, "TIME")
	add(schema.Timestamp, "TIMESTAMP", "DATETIME", "TIMESTAMP WITHOUT TIME ZONE")
	add(schema.TimestampOf(schema.Second, ""), "TIMESTAMP_S")
	add(schema.TimestampOf(schema.Millisecond, ""), "TIMESTAMP_MS")
	add(schema.TimestampOf(schema.Nanosecond, ""), "TIMESTAMP_NS")
	add(schema.TimestampOf(schema.Microsecond, "UTC"), "TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE")
	add(schema.Interval, "INTERVAL")
	return types
}()

var (
	wordsPattern  = regexp.MustCompile(`^ *(\w+(?: \w+)*) *`)
	sizePattern   = regexp.MustCompile(`^\( *(\d{1,9}) *(?:, *(\d{1,9}) *)?\)`)
	memberPattern = regexp.MustCompile(`^ *"((?:[^"]|"")*)"`)
	listPattern   = regexp.MustCompile(`^\[\d*\]`)
)

// parseTypeName reads a driver's name for a type, in any letter case. Nested
// types are spelt as in DuckDB: STRUCT("a" INTEGER[], "b" MAP(VARCHAR, DATE)).
// A DECIMAL of no stated size has the precision 0.
func parseTypeName(name string) (schema.Type, bool) {
	p := typeParser{rest: name}
	t := p.parseType(0)
	return t, !p.failed && p.rest == ""
}

type typeParser struct {
	rest   string
	failed bool
}

// match consumes a pattern and returns its groups, or nil.
func (p *typeParser) match(pattern *regexp.Regexp) []string {
	groups := pattern.FindStringSubmatch(p.rest)
	if groups != nil {
		p.rest = p.rest[len(groups[0]):]
	}
	return groups
}

func (p *typeParser) accept(text string) (ok bool) {
	p.rest, ok = strings.CutPrefix(p.rest, text)
	return ok
}

func (p *typeParser) require(ok bool) bool {
	p.failed = p.failed || !ok
	return !p.failed
}

func (p *typeParser) parseType(depth int) (t schema.Type) {
	words := p.match(wordsPattern)
	if !p.require(words != nil && depth <= schema.MaxDepth) {
		return t
	}
	switch name := strings.ToUpper(words[1]); name {
	case "STRUCT":
		t = schema.TupleOf(p.parseMembers(depth)...)
	case "UNION":
		t = schema.UnionOf(p.parseMembers(depth)...)
	case "MAP":
		p.require(p.accept("("))
		key := p.parseType(depth + 1)
		p.require(p.accept(","))
		t = schema.MapOf(schema.NotNull(key), p.parseType(depth+1))
		p.require(p.accept(")"))
	default:
		t = p.parseScalar(name)
	}
	for ; p.match(listPattern) != nil && p.require(depth < schema.MaxDepth); depth++ {
		t = schema.ArrayOf(schema.Nullable(t))
	}
	return schema.Nullable(t)
}

func (p *typeParser) parseMembers(depth int) (members []schema.Column) {
	for more := p.require(p.accept("(")); more; more = p.accept(",") {
		quoted := p.match(memberPattern)
		if !p.require(quoted != nil) {
			return nil
		}
		members = append(members, schema.Column{Name: strings.ReplaceAll(quoted[1], `""`, `"`), Type: p.parseType(depth + 1)})
	}
	p.require(p.accept(")"))
	return members
}

// parseScalar drops the n of a VARCHAR(n), to which not every database keeps.
func (p *typeParser) parseScalar(name string) schema.Type {
	t, ok := typeOfName[name]
	size := p.match(sizePattern)
	if !p.require(ok) || size == nil {
		return t
	}
	digits, _ := strconv.Atoi(size[1])
	scale, _ := strconv.Atoi(size[2]) // 0 if absent
	unit := schema.Unit(min((digits+2)/3*3, int(schema.Nanosecond)))
	switch t.Kind() {
	case schema.KindDecimal:
		if digits <= maxPrecision {
			return schema.Decimal(digits, scale)
		}
	case schema.KindTime:
		return schema.TimeOf(unit)
	case schema.KindTimestamp:
		return schema.TimestampOf(unit, t.Zone())
	}
	return t
}
