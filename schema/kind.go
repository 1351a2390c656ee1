package schema

import "strconv"

// Kind is a type without its parameters, members and nullability.
type Kind uint8

// The kinds of type. Those before [KindTuple] are scalars.
const (
	KindInvalid Kind = iota
	KindBool
	KindInt8
	KindInt16
	KindInt32
	KindInt64
	KindUint8
	KindUint16
	KindUint32
	KindUint64
	KindFloat32
	KindFloat64
	KindDecimal
	KindString
	KindBinary
	KindDate
	KindTime
	KindTimestamp
	KindIntervalMonths
	KindIntervalDays
	KindInterval
	KindTuple
	KindArray
	KindMap
	KindUnion
)

var keywords = [...]string{
	KindInvalid:        "INVALID",
	KindBool:           "BOOLEAN",
	KindInt8:           "TINYINT",
	KindInt16:          "SMALLINT",
	KindInt32:          "INT",
	KindInt64:          "BIGINT",
	KindUint8:          "UINT1",
	KindUint16:         "UINT2",
	KindUint32:         "UINT4",
	KindUint64:         "UINT8",
	KindFloat32:        "FLOAT",
	KindFloat64:        "DOUBLE",
	KindDecimal:        "DECIMAL",
	KindString:         "VARCHAR",
	KindBinary:         "VARBINARY",
	KindDate:           "DATE",
	KindTime:           "TIME",
	KindTimestamp:      "TIMESTAMP",
	KindIntervalMonths: "INTERVAL YEAR TO MONTH",
	KindIntervalDays:   "INTERVAL DAY TO SECOND",
	KindInterval:       "INTERVAL",
	KindTuple:          "STRUCT",
	KindArray:          "ARRAY",
	KindMap:            "MAP",
	KindUnion:          "UNION",
}

// String returns the kind's DDL keyword.
func (k Kind) String() string {
	if int(k) < len(keywords) {
		return keywords[k]
	}
	return "Kind(" + strconv.Itoa(int(k)) + ")"
}

// IsScalar reports whether values of the kind have no members or elements.
func (k Kind) IsScalar() bool { return KindBool <= k && k < KindTuple }

// IsSigned reports whether k is TINYINT, SMALLINT, INT or BIGINT.
func (k Kind) IsSigned() bool { return KindInt8 <= k && k <= KindInt64 }

// IsUnsigned reports whether k is an unsigned integer of any width.
func (k Kind) IsUnsigned() bool { return KindUint8 <= k && k <= KindUint64 }

// IsFloat reports whether k is FLOAT or DOUBLE.
func (k Kind) IsFloat() bool { return k == KindFloat32 || k == KindFloat64 }

// IsNumeric reports whether k is an integer, a float or a decimal.
func (k Kind) IsNumeric() bool { return KindInt8 <= k && k <= KindDecimal }

// IsInterval reports whether k is one of the three kinds of interval.
func (k Kind) IsInterval() bool { return KindIntervalMonths <= k && k <= KindInterval }
