package conf

import (
	"errors"
	"math"
)

// Reading ORC. A table's property of the same name takes the place of each of these.
var (
	OrcPositional = declare("orc.force.positional.evolution", "true", boolean,
		"Match the columns of ORC files by position. Unless it is set, a file whose names are in another order is matched by name.")
	OrcPositionalLevels = declare("orc.force.positional.evolution.level", "1", between(0, math.MaxInt32),
		"How many levels of nesting that holds for. The members of deeper structs are matched by name.")
	OrcCaseSensitive = declare("orc.schema.evolution.case.sensitive", "false", boolean,
		"A name in an ORC file matches only in the same letter case.")
	OrcProlepticDefault = declare("orc.proleptic.gregorian.default", "false", boolean,
		"An ORC file that names no calendar is Gregorian before 1582. Unless it is set, only files that Java did not write are.")
)

// Writing ORC. A table's property of the same name takes the place of each of these.
var (
	OrcCodec = declare("orc.compress", "ZLIB", oneOf("none", "zlib", "snappy", "lzo", "lz4", "zstd"),
		"The codec of new ORC files: `NONE`, `ZLIB`, `SNAPPY`, `LZO`, `LZ4` or `ZSTD`.")
	OrcChunkSize = declare("orc.compress.size", "262144", between(1, math.MaxInt32),
		"How many bytes of an ORC stream are compressed together.")
	OrcCompressionStrategy = declare("orc.compression.strategy", "SPEED", oneOf("speed", "compression"),
		"`COMPRESSION` has zlib and Zstandard take more time for smaller ORC files.")
	OrcEncodingStrategy = declare("orc.encoding.strategy", "SPEED", oneOf("speed", "compression"),
		"`COMPRESSION` packs the integers of ORC files into as few bits as they need, and `SPEED` into widths that suit a codec.")
	OrcStripeSize = declare("orc.stripe.size", "67108864", between(1, math.MaxInt),
		"The bytes at which an ORC stripe ends.")
	OrcStripeRows = declare("orc.stripe.row.count", "2147483647", between(1, math.MaxInt32),
		"The rows at which an ORC stripe ends.")
	OrcCreateIndex = declare("orc.create.index", "true", boolean,
		"Write row indexes and Bloom filters in ORC files.")
	OrcRowGroupSize = declare("orc.row.index.stride", "10000", between(0, math.MaxInt32),
		"How many rows an entry of an ORC row index covers. With 0 there is no index.")
	OrcDictionaryThreshold = declare("orc.dictionary.key.threshold", "0.8", number,
		"The most distinct strings, as a share of all in an ORC stripe, that get a dictionary.")
	OrcDictionaryEarlyCheck = declare("orc.dictionary.early.check", "true", boolean,
		"Decide on an ORC dictionary by the first 10,000 values of a stripe too.")
	OrcDirectColumns = declare("orc.column.encoding.direct", "", commaList,
		"The columns that get no dictionary in ORC files.")
	OrcBloomColumns = declare("orc.bloom.filter.columns", "", commaList,
		"The columns that get Bloom filters in ORC files, or `*` for all.")
	OrcBloomErrorRate = declare("orc.bloom.filter.fpp", "0.01", probability,
		"How often such a filter fails to rule out an absent value.")
	OrcProleptic = declare("orc.proleptic.gregorian", "false", boolean,
		"Write the days before 1582 in ORC files as Gregorian, not Julian. Unless it is set, a file that has such days is Gregorian.")
	OrcEncrypt = declare("orc.encrypt", "", text,
		"Columns to encrypt in ORC files. A write fails if it names any.")
)

func probability(s string) (float64, error) {
	p, err := number(s)
	if err != nil || !(p > 0 && p < 1) {
		return 0, errors.New("use a number between 0 and 1")
	}
	return p, nil
}
