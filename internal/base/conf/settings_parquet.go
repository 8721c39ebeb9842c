package conf

// Parquet. A table property of the same name overrides each of these.
var (
	ParquetByPosition = declare("parquet.column.index.access", "false", boolean,
		"Match the columns of Parquet files to a table's by position instead of by name.")
	ParquetBinaryAs = declare("hive.parquet.infer.binary.as", "binary", oneOf("binary", "string"),
		"The type that is inferred for Parquet bytes that are not marked as text.")
	ParquetSkipZones = declare("hive.parquet.timestamp.skip.conversion", "true", boolean,
		"Apply no time zone to the `INT96` timestamps of writers other than parquet-mr.")
	ParquetLegacyZones = declare("hive.parquet.timestamp.legacy.conversion.enabled", "true", boolean,
		"Read `INT96` timestamps before 1900 by the zone rules of Hive 2, if their file does not say which rules apply.")
	ParquetReadGregorian = declare("hive.parquet.date.proleptic.gregorian.default", "false", boolean,
		"Read Parquet dates before 1582 as Gregorian, if their file names no calendar. Unless it is set, the file's writer decides.")

	ParquetWriteGregorian = declare("hive.parquet.date.proleptic.gregorian", "false", boolean,
		"Write Parquet dates before 1582 as Gregorian. They are, and the file says so, unless this is set to `false`.")
	ParquetWriteLegacy = declare("hive.parquet.timestamp.write.legacy.conversion.enabled", "false", boolean,
		"Write `INT96` timestamps before 1582 in the Julian calendar, as Hive does.")
	ParquetWriteInt64 = declare("hive.parquet.write.int64.timestamp", "false", boolean,
		"Write Parquet timestamps as `INT64` instead of `INT96`.")
	ParquetTimeUnit = declare("hive.parquet.timestamp.time.unit", "micros", oneOf("nanos", "micros", "millis"),
		"The unit of `INT64` timestamps that are written.")
)
