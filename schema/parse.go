package schema

import (
	"slices"
	"strings"
)

// Parse reads a schema from DDL: columns separated by commas, optionally in
// parentheses. Each is
//
//	name type [NOT NULL] [DEFAULT 'text']
//
// Keywords ignore case, odd names go in backticks with backslash escapes, and
// //, -- and /* */ are comments. Types nest up to [MaxDepth] levels:
//
//	BOOLEAN  TINYINT SMALLINT INT BIGINT  UINT1 UINT2 UINT4 UINT8 (by bytes)
//	FLOAT DOUBLE  DECIMAL(precision,scale)  VARCHAR[(n)] VARBINARY[(n)]
//	DATE  TIME[(digits)]  TIMESTAMP[(digits)] [WITH TIME ZONE ['zone']]
//	INTERVAL [YEAR TO MONTH | DAY TO SECOND]
//	ARRAY<type>  STRUCT<columns>  MAP<type, type>  UNION<columns>
func Parse(ddl string) (*Schema, error) {
	p := parser{lexer: lexer{text: ddl}}
	p.advance(ddl)
	var columns []Column
	if p.accept("(") {
		columns = p.columns(")")
		p.expect(")")
	} else {
		columns = p.columns("")
	}
	if p.rest != "" {
		p.want(`"," or the end of the schema`)
	}
	if p.err != nil {
		return nil, p.err
	}
	return New(columns...)
}

// MustParse is like [Parse], but panics on an error.
func MustParse(ddl string) *Schema { return must(Parse(ddl)) }

type parser struct {
	lexer
	depth int
}

// columns reads up to, and not including, the token end.
func (p *parser) columns(end string) []Column {
	var columns []Column
	for p.err == nil && p.peek() != end {
		columns = append(columns, p.column())
		if !p.accept(",") {
			break
		}
	}
	return columns
}

func (p *parser) column() Column {
	c := Column{Name: p.name()}
	p.path = append(p.path, Step{Name: c.Name})
	c.Type = p.nullableType()
	if p.accept("DEFAULT") {
		if p.atString() {
			c.Default = p.quoted()
		} else {
			p.want("the default in single quotes, as in DEFAULT '11'")
		}
	}
	p.path = p.path[:len(p.path)-1]
	return c
}

func (p *parser) nullableType() Type {
	t := p.bareType()
	if p.accept("NOT") {
		p.expect("NULL")
		return t
	}
	p.accept("NULL")
	return Nullable(t)
}

var synonyms = map[string]Kind{
	"BOOL": KindBool, "INTEGER": KindInt32, "REAL": KindFloat32,
	"UTINYINT": KindUint8, "USMALLINT": KindUint16, "UINTEGER": KindUint32, "UBIGINT": KindUint64,
	"DEC": KindDecimal, "NUMERIC": KindDecimal,
	"CHAR": KindString, "CHARACTER": KindString, "TEXT": KindString, "STRING": KindString,
	"BINARY": KindBinary, "BLOB": KindBinary,
}

func (p *parser) kind() Kind {
	word := p.peek()
	upper := strings.ToUpper(word)
	kind := synonyms[upper]
	if i := slices.Index(keywords[:], upper); i > 0 {
		kind = Kind(i)
	}
	if kind == KindInvalid {
		p.want("a type such as INT, BIGINT, DOUBLE, VARCHAR, BOOLEAN, TIMESTAMP or ARRAY<INT>")
	}
	p.accept(word)
	return kind
}

func (p *parser) bareType() Type {
	t := Type{kind: p.kind()}
	switch t.kind {
	case KindFloat64:
		p.accept("PRECISION")
	case KindDecimal:
		return p.decimal()
	case KindString, KindBinary:
		p.accept("VARYING")
		t.size = p.parameter(0)
	case KindTime:
		t.unit = p.unit()
	case KindTimestamp:
		return TimestampOf(p.unit(), p.zone())
	case KindInterval:
		return p.interval()
	case KindTuple, KindArray, KindMap, KindUnion:
		return p.nested(t.kind)
	}
	return t
}

// parameter reads an optional number in parentheses.
func (p *parser) parameter(otherwise int) int {
	if !p.accept("(") {
		return otherwise
	}
	n := p.number()
	p.expect(")")
	return n
}

func (p *parser) decimal() Type {
	precision, scale := maxPrecision, 0
	if p.accept("(") {
		precision = p.number()
		if p.accept(",") {
			scale = p.number()
		}
		p.expect(")")
	}
	return Decimal(precision, scale)
}

func (p *parser) unit() Unit {
	digits := p.parameter(int(Microsecond))
	if digits < 0 || digits > int(Nanosecond) {
		p.fail("a time has 0, 3, 6 or 9 digits after the second")
	}
	return Unit(digits)
}

func (p *parser) zone() string {
	if p.accept("WITHOUT") {
		p.expect("TIME", "ZONE")
		return ""
	}
	if !p.accept("WITH") {
		return ""
	}
	p.expect("TIME", "ZONE")
	if p.atString() {
		return p.quoted()
	}
	return "UTC"
}

// interval takes SQL's qualifiers; each picks the type that holds its fields.
func (p *parser) interval() Type {
	for _, t := range []struct {
		Type
		fields []string
	}{
		{IntervalMonths, []string{"YEAR", "MONTH"}},
		{IntervalDays, []string{"DAY", "HOUR", "MINUTE", "SECOND"}},
	} {
		if slices.ContainsFunc(t.fields, p.accept) {
			if p.accept("TO") && !slices.ContainsFunc(t.fields, p.accept) {
				p.want(strings.Join(t.fields[1:], " or "))
			}
			return t.Type
		}
	}
	return Interval
}

func (p *parser) nested(kind Kind) (t Type) {
	if p.depth == MaxDepth {
		p.fail(errTooDeep.Error())
		return t
	}
	p.depth++
	p.expect("<")
	switch kind {
	case KindTuple:
		t = TupleOf(p.columns(">")...)
	case KindUnion:
		t = UnionOf(p.columns(">")...)
	case KindArray:
		t = ArrayOf(p.nullableType())
	default:
		key := NotNull(p.nullableType())
		p.expect(",")
		t = MapOf(key, p.nullableType())
	}
	p.expect(">")
	p.depth--
	return t
}
