package meta

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
)

// Format is a file format, by its name after STORED AS. A table may name one that minihive lacks; reading it is then an error.
type Format string

// The formats that stand in where a statement names none, and the one that a setting names.
const (
	Parquet  Format = "PARQUET"
	TextFile Format = "TEXTFILE"
	ORC      Format = "ORC"
)

// The table formats, whose traits have Snapshots.
const (
	Iceberg Format = "ICEBERG"
	Delta   Format = "DELTA"
)

// Traits is what the phases need to know of a file format. They test these, and never a format's name.
type Traits struct {
	Name    Format
	Title   string   // its name in messages
	Aliases []string // other words for it after STORED AS
	// SerDe, InputFormat and OutputFormat are the Java classes with which Hive reads and writes it.
	SerDe, InputFormat, OutputFormat string
	// OtherInputFormats are classes that read the same files as InputFormat, without their packages.
	OtherInputFormats []string
	// OtherSerDes are the classes that a table may name in place of SerDe, besides those for TextRows.
	OtherSerDes []string
	// PathPrefix is the word before the dot in parquet.`path`, if its files can be read so.
	PathPrefix string
	// Magic is what each of its files starts with, if there is such a thing.
	Magic string
	// Extensions, with their dots, are those by which its files are known if they have no Magic.
	Extensions []string
	// Footers is set if a file states its number of rows, so that Summarize is exact.
	Footers bool
	// NamedColumns is set if a file names its columns, and a table's are found among them by name.
	NamedColumns bool
	// PositionalColumns is set if they may be found by their places too, so that a column that is renamed keeps its values.
	PositionalColumns bool
	// Members is set if a file keeps the members of a struct apart, and the format reads one as if it were a column.
	Members bool
	// MachineZone is set if the timestamps of some files are shown in the machine's time zone.
	MachineZone bool
	// ACIDEvents is set if a file in an ACIDFolder may update and delete the rows of others, and the format applies that.
	ACIDEvents bool
	// TableSchemas is set if a table's properties may name a schema, which then decides its columns.
	TableSchemas bool
	// Snapshots is set if a table keeps its own record of its columns and files, in every version. Such a table is only read.
	Snapshots bool
	// Unions is set if it can hold a UNIONTYPE. Of text rows, only delimited ones can.
	Unions bool
	// TextRows is set if the table's SerDe lays rows out as text, which may read back as other rows than were written.
	TextRows bool
	// Settings are the keys that change what is read from a file. Statistics are kept apart for each of their values.
	Settings []string
}

// formats is filled before main starts, and only read afterwards.
var formats []Traits

// DeclareFormat makes a format known to the phases. The storage layer calls it for each one that it has.
func DeclareFormat(traits Traits) { formats = append(formats, traits) }

func findFormat(matches func(Traits) bool) Traits {
	if i := slices.IndexFunc(formats, matches); i >= 0 {
		return formats[i]
	}
	return Traits{}
}

// Traits describes the format. They are zero if minihive lacks it.
func (s Storage) Traits() Traits {
	return findFormat(func(t Traits) bool { return t.Name == s.Format })
}

// FormatNamed reads the word after STORED AS.
func FormatNamed(word string) Format {
	word = strings.ToUpper(word)
	aliased := findFormat(func(t Traits) bool { return slices.Contains(t.Aliases, word) })
	return cmp.Or(aliased.Name, Format(word))
}

// FormatOfPrefix is the format that prefix.`path` reads, or empty if there is none.
func FormatOfPrefix(prefix string) Format {
	return findFormat(func(t Traits) bool { return t.PathPrefix == prefix && prefix != "" }).Name
}

// FormatOfMagic is the format with a PathPrefix whose files start as head does, or empty if there is none.
func FormatOfMagic(head string) Format {
	return findFormat(func(t Traits) bool { return t.PathPrefix != "" && t.Magic != "" && strings.HasPrefix(head, t.Magic) }).Name
}

// FormatOfFileName is the format that has one of the last two extensions of a name, such as a.csv.gz, or empty if there is none.
func FormatOfFileName(name string) Format {
	name = strings.ToLower(name)
	last := path.Ext(name)
	before := path.Ext(strings.TrimSuffix(name, last))
	return findFormat(func(t Traits) bool {
		return slices.Contains(t.Extensions, last) || slices.Contains(t.Extensions, before)
	}).Name
}

// FormatOfClass tells the format from the class of an input format or a SerDe. It is empty if the class does not say.
func FormatOfClass(class string) Format {
	name := simpleName(class)
	// Table formats come first, since their classes are also named for the files that they hold.
	for _, format := range []Format{"HOODIE", Iceberg, Delta} {
		if strings.Contains(name, string(format)) {
			return format
		}
	}
	declared := findFormat(func(t Traits) bool {
		isOther := slices.ContainsFunc(t.OtherInputFormats, func(other string) bool { return name == simpleName(other) })
		return name == simpleName(t.InputFormat) || isOther || !t.TextRows && t.hasSerDe(class)
	})
	if declared.Name != "" {
		return declared.Name
	}
	for _, format := range []Format{Parquet, ORC, "AVRO", "RCFILE", "SEQUENCEFILE"} {
		if strings.Contains(name, string(format)) {
			return format
		}
	}
	return ""
}

func (t Traits) hasSerDe(class string) bool {
	isClass := Storage{SerDe: class}.HasSerDe
	return isClass(t.SerDe) || slices.ContainsFunc(t.OtherSerDes, isClass)
}

// HasSerDe reports whether the storage names a class, in whichever package.
func (s Storage) HasSerDe(class string) bool { return simpleName(s.SerDe) == simpleName(class) }

// HasChoiceOfSerDe reports whether it matters which SerDe a table of the format names.
func (t Traits) HasChoiceOfSerDe() bool { return t.TextRows || len(t.OtherSerDes) > 0 }

func simpleName(class string) string {
	return strings.ToUpper(class[strings.LastIndexByte(class, '.')+1:])
}

// Unsupported names the format or SerDe if minihive cannot read it, and is empty otherwise.
func (s Storage) Unsupported() string {
	traits := s.Traits()
	switch {
	case traits.Name == "":
		return "the " + string(s.Format) + " format"
	case !traits.HasChoiceOfSerDe(), s.SerDe == "", traits.hasSerDe(s.SerDe), traits.TextRows && s.RowFormat() != UnknownRows:
		return ""
	default:
		return "the SerDe " + s.SerDe
	}
}

// CheckTypes refuses the columns that the table's files have no way to hold.
func (t *Table) CheckTypes() error {
	traits := t.Traits()
	if traits.Unions && (!traits.TextRows || t.RowFormat() == DelimitedRows || t.RowFormat() == UnknownRows) {
		return nil
	}
	for _, column := range t.Columns {
		if column.Type.Contains(types.KindUnion) {
			return diag.Errorf("column %s of %s has a UNIONTYPE, which its format cannot hold", column.Name, t.FullName()).
				Hint("use STORED AS ORC, or turn it into a STRUCT with extract_union")
		}
	}
	return nil
}

// Classes returns the Java classes with which Hive reads and writes the files.
func (s Storage) Classes() (serde, input, output string) {
	traits := s.Traits()
	if traits.Name == "" {
		return s.SerDe, string(s.Format), string(s.Format)
	}
	return cmp.Or(s.SerDe, traits.SerDe), traits.InputFormat, traits.OutputFormat
}

// SameEncoding reports whether two storages write rows alike, wherever they lie.
func (s Storage) SameEncoding(other Storage) bool {
	serde, _, _ := s.Classes()
	otherSerDe, _, _ := other.Classes()
	return s.Format == other.Format && serde == otherSerDe && maps.Equal(s.SerDeProperties, other.SerDeProperties)
}
