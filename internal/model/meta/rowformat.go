package meta

import (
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
