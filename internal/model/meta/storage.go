package meta

import (
	"cmp"
	"strings"
)

// RowFormat is how the lines of a text table are laid out.
type RowFormat uint8

// The row formats.
const (
	UnknownRows RowFormat = iota
	DelimitedRows
	CSVRows
	JSONRows
	RegexRows
)

// RowFormat tells the layout from the SerDe's class, whichever package that is from.
func (s Storage) RowFormat() RowFormat {
	switch strings.ToLower(s.SerDe[strings.LastIndexByte(s.SerDe, '.')+1:]) {
	case "", "lazysimpleserde", "multidelimitserde", "metadatatypedcolumnsetserde":
		return DelimitedRows
	case "opencsvserde":
		return CSVRows
	case "jsonserde":
		return JSONRows
	case "regexserde":
		return RegexRows
	default:
		return UnknownRows
	}
}

// Unsupported names the format or SerDe if minihive cannot read it, and is empty otherwise.
func (s Storage) Unsupported() string {
	switch {
	case s.Format != Parquet && s.Format != TextFile:
		return "the " + string(s.Format) + " format"
	case s.Format == TextFile && s.RowFormat() == UnknownRows:
		return "the SerDe " + s.SerDe
	default:
		return ""
	}
}

// Classes returns the Java classes with which Hive reads and writes the files.
func (s Storage) Classes() (serde, input, output string) {
	const parquet = "org.apache.hadoop.hive.ql.io.parquet."
	if s.Format == Parquet {
		return parquet + "serde.ParquetHiveSerDe", parquet + "MapredParquetInputFormat", parquet + "MapredParquetOutputFormat"
	}
	if s.Format != TextFile {
		return s.SerDe, string(s.Format), string(s.Format)
	}
	return cmp.Or(s.SerDe, "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"),
		"org.apache.hadoop.mapred.TextInputFormat", "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat"
}

// FormatOfClass tells the format from the class of an input format or a SerDe. It is empty if the class does not say.
func FormatOfClass(class string) Format {
	name := strings.ToUpper(class[strings.LastIndexByte(class, '.')+1:])
	if name == "TEXTINPUTFORMAT" {
		return TextFile
	}
	for _, format := range []Format{"HOODIE", "ICEBERG", Parquet, "ORC", "AVRO", "RCFILE", "SEQUENCEFILE"} {
		if strings.Contains(name, string(format)) {
			return format
		}
	}
	return ""
}
