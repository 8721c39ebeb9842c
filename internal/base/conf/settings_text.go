package conf

// Text files.
var (
	RecordDelimiter = declare("textinputformat.record.delimiter", "", text,
		"What ends a row in the text files that are read, in place of a line break. A table property of this name comes first.")
	ExtendedBooleans = declare("hive.lazysimple.extended_boolean_literal", "false", boolean,
		"Read `1`, `0`, `t` and `f` in delimited text as BOOLEAN values too.")
	OutputCodec = declare("mapreduce.output.fileoutputformat.compress.codec", "org.apache.hadoop.io.compress.GzipCodec", text,
		"The codec of text files under `hive.exec.compress.output`. Also spelt `mapred.output.compression.codec`.")
	SchemaSample = declare("minihive.schema.sample", "32MB", memorySize,
		"How much of the start of each CSV or JSON file is read to choose the types of its columns.")
)
