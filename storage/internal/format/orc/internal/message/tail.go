package message

// Magic starts a file, and ends its postscript.
const Magic = "ORC"

// Postscript is the last message of a file, and the only one that is never compressed.
type Postscript struct {
	FooterSize int64
	Codec      int
	ChunkSize  int64
	Version    []int64 // of the format: major and minor
	// StatisticsSize is that of the stripes' statistics, which lie before the footer.
	StatisticsSize int64
	WriterVersion  int
	Magic          string
}

const (
	postscriptFooterSize     = 1
	postscriptCodec          = 2
	postscriptChunkSize      = 3
	postscriptVersion        = 4
	postscriptStatisticsSize = 5
	postscriptWriterVersion  = 6
	postscriptMagic          = 8000
)

// DecodePostscript is the inverse of Encode.
func DecodePostscript(data []byte) (Postscript, error) {
	var d decoder
	var p Postscript
	for f := range d.fields(data) {
		switch f.number {
		case postscriptFooterSize:
			p.FooterSize = f.size()
		case postscriptCodec:
			p.Codec = f.code()
		case postscriptChunkSize:
			p.ChunkSize = f.size()
		case postscriptVersion:
			p.Version = d.appendNumbers(p.Version, f)
		case postscriptStatisticsSize:
			p.StatisticsSize = f.size()
		case postscriptWriterVersion:
			p.WriterVersion = f.code()
		case postscriptMagic:
			p.Magic = string(f.bytes)
		}
	}
	return p, d.err
}

// Encode returns the message's bytes.
func (p *Postscript) Encode() []byte {
	var e encoder
	e.number(postscriptFooterSize, p.FooterSize)
	e.number(postscriptCodec, int64(p.Codec))
	e.number(postscriptChunkSize, p.ChunkSize)
	e.packed(postscriptVersion, p.Version)
	e.number(postscriptStatisticsSize, p.StatisticsSize)
	e.number(postscriptWriterVersion, int64(p.WriterVersion))
	e.text(postscriptMagic, Some(p.Magic))
	return e
}

// Writer is a program that writes ORC files.
type Writer int

// The writers that need telling apart. A file that names none counts as Java's.
const (
	JavaWriter Writer = iota
	CPlusPlusWriter
)

// Calendar says how a file counts the days before 15 October 1582.
type Calendar int

// The calendars.
const (
	UnknownCalendar   Calendar = iota
	HybridCalendar             // Julian, as java.sql.Date has it
	ProlepticCalendar          // Gregorian, as in Hive 3 and later
)

// Footer describes a file.
type Footer struct {
	ContentSize int64 // up to the end of the last stripe
	Stripes     []Stripe
	Types       []Type // the tree of columns, each before its children
	Rows        int64
	Statistics  [][]byte // for each of Types
	// RowGroupSize is how many rows an entry of a row index covers, or 0 if there are no indexes.
	RowGroupSize int64
	Writer       Writer
	// Encrypted lists the columns that are encrypted, with all that they hold.
	Encrypted []int
	Calendar  Calendar
	Software  string // the writer's release
}

const (
	footerHeaderSize   = 1
	footerContentSize  = 2
	footerStripes      = 3
	footerTypes        = 4
	footerRows         = 6
	footerStatistics   = 7
	footerRowGroupSize = 8
	footerWriter       = 9
	footerEncryption   = 10
	footerCalendar     = 11
	footerSoftware     = 12

	encryptionVariants = 3
	variantRoot        = 1
)

// DecodeFooter is the inverse of Encode.
func DecodeFooter(data []byte) (Footer, error) {
	var d decoder
	var footer Footer
	for f := range d.fields(data) {
		switch f.number {
		case footerContentSize:
			footer.ContentSize = f.size()
		case footerStripes:
			footer.Stripes = append(footer.Stripes, d.stripe(f.bytes))
		case footerTypes:
			footer.Types = append(footer.Types, d.columnType(f.bytes))
		case footerRows:
			footer.Rows = f.size()
		case footerStatistics:
			footer.Statistics = append(footer.Statistics, f.bytes)
		case footerRowGroupSize:
			footer.RowGroupSize = f.size()
		case footerWriter:
			footer.Writer = Writer(f.code())
		case footerEncryption:
			footer.Encrypted = d.encryptedColumns(f.bytes)
		case footerCalendar:
			footer.Calendar = Calendar(f.code())
		case footerSoftware:
			footer.Software = string(f.bytes)
		}
	}
	return footer, d.err
}

func (d *decoder) encryptedColumns(encryption []byte) (columns []int) {
	for variant := range d.fields(encryption) {
		if variant.number != encryptionVariants {
			continue
		}
		root := 0
		for f := range d.fields(variant.bytes) {
			if f.number == variantRoot {
				root = f.code()
			}
		}
		columns = append(columns, root)
	}
	return columns
}

// Encode returns the message's bytes. It leaves out Writer and Encrypted.
func (f *Footer) Encode() []byte {
	var e encoder
	e.number(footerHeaderSize, int64(len(Magic)))
	e.number(footerContentSize, f.ContentSize)
	for _, stripe := range f.Stripes {
		e.bytes(footerStripes, stripe.encode())
	}
	for _, columnType := range f.Types {
		e.bytes(footerTypes, columnType.encode())
	}
	e.number(footerRows, f.Rows)
	for _, statistics := range f.Statistics {
		e.bytes(footerStatistics, statistics)
	}
	e.number(footerRowGroupSize, f.RowGroupSize)
	e.number(footerCalendar, int64(f.Calendar))
	e.text(footerSoftware, Some(f.Software))
	return e
}

// Stripe says where a stripe lies. Its indexes, its data and its footer follow each other.
type Stripe struct {
	Offset, IndexSize, DataSize, FooterSize int64
	Rows                                    int64
}

// Size is that of all three parts.
func (s Stripe) Size() int64 { return s.IndexSize + s.DataSize + s.FooterSize }

const (
	stripeOffset     = 1
	stripeIndexSize  = 2
	stripeDataSize   = 3
	stripeFooterSize = 4
	stripeRows       = 5
)

func (d *decoder) stripe(data []byte) (s Stripe) {
	for f := range d.fields(data) {
		switch f.number {
		case stripeOffset:
			s.Offset = f.size()
		case stripeIndexSize:
			s.IndexSize = f.size()
		case stripeDataSize:
			s.DataSize = f.size()
		case stripeFooterSize:
			s.FooterSize = f.size()
		case stripeRows:
			s.Rows = f.size()
		}
	}
	return s
}

func (s Stripe) encode() []byte {
	var e encoder
	e.number(stripeOffset, s.Offset)
	e.number(stripeIndexSize, s.IndexSize)
	e.number(stripeDataSize, s.DataSize)
	e.number(stripeFooterSize, s.FooterSize)
	e.number(stripeRows, s.Rows)
	return e
}

// Kind is a column's type without its parameters.
type Kind int

// The kinds, in the order of their numbers.
const (
	Boolean Kind = iota
	Byte
	Short
	Int
	Long
	Float
	Double
	String
	Binary
	Timestamp
	List
	Map
	Struct
	Union
	Decimal
	Date
	Varchar
	Char
	Instant
	Geometry
	Geography
)

// Type is one column in the tree of a file's columns.
type Type struct {
	Kind             Kind
	Children         []int64  // places in Footer.Types
	Names            []string // of a Struct's children
	Length           int      // of a Char or Varchar
	Precision, Scale int      // of a Decimal; Hive 0.11 and 0.12 give neither
	IcebergID        string   // the attribute of that name, if it has one
}

const (
	typeKind      = 1
	typeChildren  = 2
	typeNames     = 3
	typeLength    = 4
	typePrecision = 5
	typeScale     = 6
	typeAttribute = 7
)

func (d *decoder) columnType(data []byte) (t Type) {
	for f := range d.fields(data) {
		switch f.number {
		case typeKind:
			t.Kind = Kind(f.code())
		case typeChildren:
			t.Children = d.appendNumbers(t.Children, f)
		case typeNames:
			t.Names = append(t.Names, string(f.bytes))
		case typeLength:
			t.Length = f.code()
		case typePrecision:
			t.Precision = f.code()
		case typeScale:
			t.Scale = f.code()
		case typeAttribute:
			if key, value := d.attribute(f.bytes); key == "iceberg.id" {
				t.IcebergID = value
			}
		}
	}
	return t
}

func (d *decoder) attribute(data []byte) (key, value string) {
	const keyField, valueField = 1, 2
	for f := range d.fields(data) {
		switch f.number {
		case keyField:
			key = string(f.bytes)
		case valueField:
			value = string(f.bytes)
		}
	}
	return key, value
}

func (t Type) encode() []byte {
	var e encoder
	e.number(typeKind, int64(t.Kind))
	e.packed(typeChildren, t.Children)
	for _, name := range t.Names {
		e.text(typeNames, Some(name))
	}
	switch t.Kind {
	case Char, Varchar:
		e.number(typeLength, int64(t.Length))
	case Decimal:
		e.number(typePrecision, int64(t.Precision))
		e.number(typeScale, int64(t.Scale))
	}
	return e
}
