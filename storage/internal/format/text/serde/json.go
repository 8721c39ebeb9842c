package serde

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/minihive/minihive/internal/data/bytescan"
	"github.com/minihive/minihive/internal/data/delimited"
	"github.com/minihive/minihive/internal/data/jsonscan"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format/text/infer"
)

// flavour is whose rules turn JSON into rows.
type flavour uint8

const (
	plainJSON flavour = iota // ours, for json.`path`, which change no value
	hiveJSON                 // Hive's JsonSerDe, and HCatalog's
	openXJSON                // org.openx.data.jsonserde.JsonSerDe
)

const mappingPrefix = "mapping."

// jsonRules is the properties of a JSON table.
type jsonRules struct {
	flavour flavour
	delimited.Style
	mapping         map[string]string // from a name to its key
	caseSensitive   bool
	dotsInKeys      bool
	ignoreMalformed bool
	nullEmptyLines  bool
	refuseExtraKeys bool
	refuseNested    bool // under a STRING
	omitNulls       bool // when writing
	inferred        bool // the types were chosen by the start of the file, and must hold every value
}

// jsonLines is a table with a JSON object on each line.
type jsonLines struct {
	jsonRules
	table *meta.Table
}

// NewPlainJSON reads and writes JSON lines by no SerDe's rules.
func NewPlainJSON(table *meta.Table) SerDe {
	inferred := table.Kind == meta.Path
	return &jsonLines{jsonRules{flavour: plainJSON, inferred: inferred, refuseExtraKeys: inferred}, table}
}

func newJSON(options Options) (SerDe, error) {
	properties := options.Properties
	s := &jsonLines{table: options.Table}
	s.mapping = mappingOf(options)
	s.ignoreMalformed = properties.flag("ignore.malformed.json", false)
	if options.classHas("openx") {
		s.flavour = openXJSON
		s.caseSensitive = !properties.flag("case.insensitive", true)
		s.dotsInKeys = properties.flag("dots.in.keys", false)
		s.omitNulls = !properties.flag("explicit.null", false)
		return s, nil
	}
	s.flavour = hiveJSON
	s.nullEmptyLines = properties.flag("text.null.empty.line", false)
	s.refuseExtraKeys = !properties.flag("text.ignore.extra.fields", true)
	s.refuseNested = !properties.flag("json.stringify.complex.fields", true)
	switch binary := strings.ToLower(properties["json.binary.format"]); binary {
	case "", "base64":
	case "rawstring":
		s.RawBinary = true
	default:
		return nil, fmt.Errorf("json.binary.format is %q, and not base64 or rawstring", binary)
	}
	var err error
	s.Timestamps, err = timestampFormats(properties)
	return s, err
}

func mappingOf(options Options) map[string]string {
	mapping := map[string]string{}
	for _, property := range slices.Sorted(maps.Keys(options.Properties)) {
		name, isMapping := strings.CutPrefix(property, mappingPrefix)
		if !isMapping {
			continue
		}
		mapping[name] = options.Properties[property]
		if name != strings.ToLower(name) {
			options.Warn(fmt.Sprintf("%s of %s has no effect, as in Hive, where names are in lower case; write %s",
				property, options.Table.FullName(), strings.ToLower(property)))
		}
	}
	return mapping
}

// keyOf is the key under which a column or member is stored.
func (r *jsonRules) keyOf(name string, isColumn bool) string {
	if key, mapped := r.mapping[name]; mapped && (isColumn || r.flavour == openXJSON) {
		return key
	}
	return name
}

func (*jsonLines) MemoryFor(text []byte) int { return jsonscan.MemoryFor(text) }

func (s *jsonLines) NewDecoder(columns []int, report Reporter) Decoder {
	d := &jsonDecoder{jsonLineParser: jsonLineParser{jsonRules: &s.jsonRules, report: report}}
	d.reader = jsonReader{jsonRules: &s.jsonRules, tape: &d.tape, fault: d.reportValue}
	var fields []types.Field
	for _, column := range s.table.AllColumns() { // a key that is named like a partition key is not extra
		fields = append(fields, types.Field{Name: column.Name, Type: column.Type})
	}
	d.columns = d.reader.newMembers(fields, true)
	d.values = make([]*jsonValues, len(fields))
	for _, column := range columns {
		d.columns.wanted[column] = true
		d.values[column] = d.reader.newValues(fields[column].Type)
	}
	return d
}

type jsonDecoder struct {
	jsonLineParser
	reader  jsonReader
	columns *jsonMembers
	values  []*jsonValues // by column
	column  int           // that is being read
	nodes   []jsonscan.Node
}

func (d *jsonDecoder) Split(_ context.Context, lines delimited.Lines) []int32 {
	d.parse(lines)
	d.columns.find(d.roots)
	return d.rows
}

func (d *jsonDecoder) Column(v *vec.Vector, column int, parts *meta.Parts, lines []int32) {
	d.column = column
	d.nodes = vec.Resize(d.nodes, len(lines))
	inLine := d.columns.nodes[column]
	for i, line := range lines {
		d.nodes[i] = inLine[line]
	}
	d.values[column].read(v, d.nodes, parts)
}

func (d *jsonDecoder) reportValue(fault Fault, n jsonscan.Node) {
	fault.Line = sort.Search(len(d.reached), func(line int) bool { return d.reached[line] > n }) - 1
	fault.Column = d.column
	d.report(fault)
}

// jsonLineParser parses lines onto one tape.
type jsonLineParser struct {
	*jsonRules
	report  Reporter
	tape    jsonscan.Tape
	roots   []jsonscan.Node // of each line; None for a row of NULLs
	reached []jsonscan.Node // the least node that each line can have
	rows    []int32
}

func (p *jsonLineParser) parse(lines delimited.Lines) {
	p.tape.Reset(lines.Text)
	p.roots = vec.Resize(p.roots, len(lines.Spans))
	p.reached = vec.Resize(p.reached, len(lines.Spans))
	p.rows = p.rows[:0]
	for line, span := range lines.Spans {
		p.reached[line] = p.tape.End()
		root, end := p.tape.Parse(span, jsonscan.Standard)
		isRow := true
		switch {
		case p.flavour == openXJSON:
			root = p.checkAsOpenX(line, span, root)
		case p.tape.Kind(root) != jsonscan.Object || end < int(span.To):
			root, isRow = p.checkOddLine(line, root, lines.Text[end:span.To])
		}
		p.roots[line] = root
		if isRow {
			p.rows = append(p.rows, int32(line))
		}
	}
}

// checkOddLine takes a line that is more or less than one object. rest is what Parse left of it.
func (p *jsonLineParser) checkOddLine(line int, root jsonscan.Node, rest []byte) (row jsonscan.Node, isRow bool) {
	rest = bytes.TrimSpace(rest)
	isObject := p.tape.Kind(root) == jsonscan.Object
	switch {
	case len(rest) == 0 && root == jsonscan.None:
		return root, p.nullEmptyLines
	case len(rest) == 0 && (isObject || p.tape.Kind(root) == jsonscan.Null):
		return root, true
	case isObject && p.flavour == hiveJSON:
		p.report(Fault{Kind: TrailingText, Line: line, Detail: "has " + Excerpt(rest) + " after its object, which is ignored as in Hive"})
		return root, true
	case p.tape.Kind(root) == jsonscan.Array || bytes.HasPrefix(rest, []byte("[")):
		p.reportMalformed(line, "is not one JSON object, but starts an array")
	case root == jsonscan.None && !p.ignoreMalformed:
		p.reportMalformed(line, "is not one JSON object"+firstMistake(rest))
	default:
		p.reportMalformed(line, "is not one JSON object")
	}
	return jsonscan.None, true
}

// firstMistake says where a line stops being JSON. The quick parser does not keep that.
func firstMistake(line []byte) string {
	var value json.RawMessage
	mistake, found := errors.AsType[*json.SyntaxError](json.Unmarshal(line, &value))
	if !found || int(mistake.Offset) >= len(line) {
		return ""
	}
	rest := line[max(mistake.Offset-1, 0):]
	if bytes.HasPrefix(rest, []byte("NaN")) || bytes.HasPrefix(rest, []byte("Infinity")) {
		return ", since JSON has no NaN or Infinity outside quotes"
	}
	return ", since it goes wrong at " + Excerpt(rest)
}

func (p *jsonLineParser) reportMalformed(line int, problem string) {
	switch {
	case p.ignoreMalformed:
		p.report(Fault{Kind: NullRow, Line: line, Detail: problem})
	case p.flavour == plainJSON:
		p.report(Fault{Kind: Fatal, Line: line, Detail: problem + "; each object must be whole and alone on its line, as jq -c writes them"})
	default:
		p.report(Fault{Kind: Fatal, Line: line, Detail: problem + "; JsonSerDe needs each on a line of its own, " +
			"and SERDEPROPERTIES ('ignore.malformed.json'='true') makes other lines rows of NULLs"})
	}
}

// checkAsOpenX returns the line's object or array, given what the strict parser made of it.
func (p *jsonLineParser) checkAsOpenX(line int, span bytescan.Span, root jsonscan.Node) jsonscan.Node {
	if !p.tape.Kind(root).IsNested() {
		text := bytes.TrimLeftFunc(span.In(p.tape.Source()), func(c rune) bool { return c <= ' ' })
		if len(text) == 0 || text[0] != '{' && text[0] != '[' {
			p.report(Fault{Kind: NullRow, Line: line, Detail: "does not start with { or ["})
			return jsonscan.None
		}
		root = p.tape.ParseLoose(span)
	}
	if root == jsonscan.None {
		p.reportMalformed(line, "is not one JSON object")
		return root
	}
	if repeated := p.tape.RepeatedKey(root, !p.caseSensitive); repeated != jsonscan.None {
		problem := "has the key " + Excerpt(p.tape.Key(repeated)) + " twice, which the OpenX SerDe refuses"
		if !p.caseSensitive {
			problem += " (letter case counts only with 'case.insensitive'='false')"
		}
		p.reportMalformed(line, problem)
		return jsonscan.None
	}
	return root
}

// NewJSONSampler makes a function that adds the objects of lines to what has been seen of the rows.
func NewJSONSampler(rows *infer.Column, report Reporter) func(delimited.Lines) {
	parser := jsonLineParser{jsonRules: &jsonRules{flavour: plainJSON}, report: report}
	return func(lines delimited.Lines) {
		parser.parse(lines)
		for line, root := range parser.roots {
			if err := rows.AddRow(&parser.tape, root); err != nil {
				report(Fault{Kind: Fatal, Line: line, Detail: err.Error()})
				return
			}
		}
	}
}
