package conf

// Avro, SequenceFile and RCFile.
var (
	AvroCodec = declare("avro.output.codec", "deflate", oneOf("null", "deflate", "snappy", "bzip2", "zstandard"),
		"The codec of Avro files under `hive.exec.compress.output`: `deflate`, `snappy`, `bzip2` or `zstandard`.")
	AvroProlepticDefault = declare("hive.avro.proleptic.gregorian.default", "false", boolean,
		"An Avro file that names no calendar is Gregorian before 1582.")
	AvroSkipConversion = declare("hive.avro.timestamp.skip.conversion", "false", boolean,
		"Show the timestamps of an Avro file that names no time zone in UTC, and not in the machine's zone.")
	DefaultColumnarSerDe = declare("hive.default.rcfile.serde", "org.apache.hadoop.hive.serde2.columnar.LazyBinaryColumnarSerDe", text,
		"The SerDe of a new RCFile table that names none.")
	OutputCompressionType = declare("mapreduce.output.fileoutputformat.compress.type", "BLOCK", oneOf("none", "record", "block"),
		"`NONE` leaves SequenceFiles uncompressed. `RECORD` and `BLOCK` both compress them in blocks.")
)
