package main

import (
	"fmt"
	"slices"

	"github.com/rowkit/rowkit/accessor"
	"github.com/rowkit/rowkit/engine/query"
	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/rowset/textfile"
	"github.com/rowkit/rowkit/schema"
)

// segments reads the files of one table.
func (f *engineFlags) segments(paths []string, read *readFlags, bar *progress) ([]*rowset.RowSet, error) {
	var segments []*rowset.RowSet
	for _, path := range paths {
		bar.wait(fmt.Sprintf("reading %q", path))
		rs, err := readFile(path, append(read.options(), textfile.Warn(bar.warn))...)
		if err == nil && isTypeless(path) && read.Schema.Schema == nil {
			rs, err = datesAsText(rs, f.TimeColumn, query.TimeColumn)
		}
		if err != nil {
			return nil, err
		}
		for rows := int(f.SegmentRows); 0 < rows && rows < rs.Len(); rs = rs.Slice(rows, rs.Len()) {
			segments = append(segments, rs.Slice(0, rows))
		}
		segments = append(segments, rs)
	}
	return segments, nil
}

// checkTimeColumn refuses a name that no segment has, which the engine would
// quietly do without.
func (f *engineFlags) checkTimeColumn(segments []*rowset.RowSet) error {
	hasIt := func(rs *rowset.RowSet) bool { return rs.Schema().Index(f.TimeColumn) >= 0 }
	if f.TimeColumn == "" || slices.ContainsFunc(segments, hasIt) {
		return nil
	}
	return fmt.Errorf("--time-column: there is no column %q; the columns are %q", f.TimeColumn, segments[0].Schema().Names())
}

// datesAsText turns inferred dates and times into ISO-8601 text, but for the named
// columns. To the engine a date is a count of milliseconds, which is not what a
// query over a text file means by it.
func datesAsText(rs *rowset.RowSet, except ...string) (*rowset.RowSet, error) {
	columns := rs.Schema().Columns()
	vectors := make([]*accessor.Vector, len(columns))
	for i, c := range columns {
		vectors[i] = rs.Vector(i)
		if t, changed := textType(c.Type); changed && !slices.Contains(except, c.Name) {
			var err error
			if vectors[i], err = textVector(vectors[i], t); err != nil {
				return nil, err
			}
			columns[i].Type = t
		}
	}
	if len(columns) == 0 {
		return rs, nil
	}
	return rowset.Attach(schema.MustNew(columns...), vectors...)
}

func textType(t schema.Type) (text schema.Type, changed bool) {
	switch t.Kind() {
	case schema.KindDate, schema.KindTime, schema.KindTimestamp:
		return schema.Nullable(schema.String), true
	case schema.KindArray:
		elem, changed := textType(t.Elem())
		return schema.Nullable(schema.ArrayOf(elem)), changed
	}
	return t, false
}

func textVector(v *accessor.Vector, t schema.Type) (*accessor.Vector, error) {
	if t.Kind() == schema.KindArray {
		elems, err := textVector(v.Elems(), t.Elem())
		if err != nil {
			return nil, err
		}
		return accessor.NewArray(t, v.Offsets(), elems, v.Validity())
	}
	w := rowset.NewWriter(schema.NewBuilder().Add("text", t).MustBuild(), rowset.Reserve(v.Len()))
	var text []byte
	for i := range v.Len() {
		if !v.IsNull(i) {
			text = v.AppendText(text[:0], i)
			w.ColumnAt(0).Scalar().SetBytes(text)
		}
		w.Save()
	}
	rs, err := w.Finish()
	return rs.Vector(0), err
}
