package parquet

import "strings"

// createdBy marks our files. The version is that of the promises which the reader relies on:
// INT96 bounds are in the order of time, and values among which there is a NaN have no bounds.
const createdBy = "minihive version 1.0.0"

// The keys of a footer that say how its dates and timestamps are meant.
const (
	hiveZoneKey       = "writer.time.zone"
	hiveGregorianKey  = "writer.date.proleptic"
	hiveLegacyZoneKey = "writer.zone.conversion.legacy"

	sparkVersionKey     = "org.apache.spark.version"
	sparkZoneKey        = "org.apache.spark.timeZone"
	sparkLegacyKey      = "org.apache.spark.legacyDateTime"
	sparkLegacyInt96Key = "org.apache.spark.legacyINT96"

	icebergKey = "iceberg.schema"
)

// origin is what a file says of its writer, whose habits decide what its values and statistics mean.
type origin struct {
	createdBy string
	keys      map[string]string // those above
}

func (o *origin) addKey(key, value []byte) {
	switch name := string(key); name {
	case hiveZoneKey, hiveGregorianKey, hiveLegacyZoneKey,
		sparkVersionKey, sparkZoneKey, sparkLegacyKey, sparkLegacyInt96Key, icebergKey:
		if o.keys == nil {
			o.keys = map[string]string{}
		}
		o.keys[name] = string(value)
	}
}

func (o *origin) has(key string) bool {
	_, found := o.keys[key]
	return found
}

func (o *origin) saysTrue(key string) bool { return strings.EqualFold(o.keys[key], "true") }

func (o *origin) isBy(writer string) bool { return strings.HasPrefix(o.createdBy, writer) }

func (o *origin) isOurs() bool { return o.createdBy == createdBy }

// isByJava reports whether the writer is the library that Hive and Spark use.
func (o *origin) isByJava() bool { return o.isBy("parquet-mr") }

func (o *origin) isByDuckDB2() bool { return o.isBy("DuckDB version v2.") }

// misordersDecimals reports whether the writer compared the bytes of decimals wrongly.
func (o *origin) misordersDecimals() bool { return o.isBy("parquet-cpp version") }

// countsNullStructs reports whether a member's count of NULLs is known to include the rows in which its struct is NULL.
func (o *origin) countsNullStructs() bool { return o.isOurs() || o.isByJava() || o.isByDuckDB2() }

// nanHabit is what a writer does with the bounds of values among which there is a NaN.
type nanHabit uint8

const (
	givesWrongBounds nanHabit = iota // as comparisons with a NaN do, unless care is taken
	leavesNaNsOut
	givesNoBounds
)

func (o *origin) nanHabit() nanHabit {
	switch {
	case o.isOurs(), o.isByDuckDB2():
		return givesNoBounds
	case o.isByJava(), o.isBy("parquet-cpp-arrow"), o.isBy("parquet-rs"):
		return leavesNaNsOut
	default:
		return givesWrongBounds
	}
}
