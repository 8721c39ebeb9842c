package statistics

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/stats/internal/sketch"
	"github.com/minihive/minihive/stats/internal/wire"
)

// magic starts every record, and ends in the format's version. A record of another version counts as absent.
const magic = "mhstats\x01"

// seal frames a record.
func seal(dst, body []byte) []byte {
	dst = binary.LittleEndian.AppendUint64(append(dst, magic...), xxh3.Hash(body))
	return append(dst, body...)
}

// unseal returns a reader of a record's body, which fails at once if the record is damaged.
func unseal(record []byte) *wire.Reader {
	const header = len(magic) + 8
	if len(record) < header || string(record[:len(magic)]) != magic ||
		binary.LittleEndian.Uint64(record[len(magic):]) != xxh3.Hash(record[header:]) {
		return wire.NewReader(nil)
	}
	return wire.NewReader(record[header:])
}

// parts is the encoded parts of a record, by the key of a column, which are decoded only when needed.
type parts map[string][]byte

const footerPrefix = "footer "

func readParts(r *wire.Reader) parts {
	n := r.Len()
	p := make(parts, n)
	for range n {
		key := r.Text()
		p[key] = r.Bytes()
	}
	return p
}

func (p parts) write(w *wire.Writer) {
	w.Len(len(p))
	for _, key := range slices.Sorted(maps.Keys(p)) {
		w.Text(key)
		w.Bytes(p[key])
	}
}

// layout is how a table's columns are named in records.
type layout struct {
	table *meta.Table
	keys  []string
}

func (l layout) encodeSketches(columns []*sketch.Column) parts {
	p := parts{}
	for i, column := range columns {
		if column != nil {
			var w wire.Writer
			column.Encode(&w)
			p[l.keys[i]] = w
		}
	}
	return p
}

// decodeSketches decodes those of the columns with the given indexes that p has.
func (l layout) decodeSketches(p parts, indexes []int) (columns []*sketch.Column, err error) {
	columns = make([]*sketch.Column, len(l.keys))
	for _, i := range indexes {
		if data, found := p[l.keys[i]]; found && err == nil {
			columns[i], err = sketch.Decode(data, l.table.Columns[i].Type)
		}
	}
	return columns, err
}

func (l layout) encodeFooter(p parts, footer *meta.Footer) {
	for i, c := range footer.Columns {
		var w wire.Writer
		w.Value(l.table.Columns[i].Type, c.Min)
		w.Value(l.table.Columns[i].Type, c.Max)
		w.Int(c.Nulls)
		w.Int(c.Distinct)
		w.Int(c.RawSize)
		p[footerPrefix+l.keys[i]] = w
	}
}

// decodeFooter returns nil unless p has the footer of every column.
func (l layout) decodeFooter(p parts, e *entry) *meta.Footer {
	footer := &meta.Footer{Rows: e.rows, Exact: e.exact, RawSize: e.rawSize}
	for i, column := range l.table.Columns {
		r := wire.NewReader(p[footerPrefix+l.keys[i]])
		c := meta.FooterColumn{Min: r.Value(column.Type), Max: r.Value(column.Type), Nulls: r.Int(), Distinct: r.Int(), RawSize: r.Int()}
		if r.Err() != nil {
			return nil
		}
		footer.Columns = append(footer.Columns, c)
	}
	return footer
}
