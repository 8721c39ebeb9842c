package parquet

import (
	"strconv"
	"strings"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/compress/brotli"
	"github.com/parquet-go/parquet-go/compress/gzip"
	"github.com/parquet-go/parquet-go/compress/lz4"
	"github.com/parquet-go/parquet-go/compress/snappy"
	"github.com/parquet-go/parquet-go/compress/uncompressed"
	"github.com/parquet-go/parquet-go/compress/zstd"
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
)

const compressionKey = "parquet.compression"

// writeOptions is how a table's files are written.
type writeOptions struct {
	settings conf.Settings
	warn     func(text string)
	codec    compress.Codec
	// ticksPerSecond is the unit of timestamps that are written as INT64, or 0 if they are INT96.
	ticksPerSecond                int64
	hybridDates, hybridTimestamps bool
}

func (f *Format) writeOptionsOf(table *meta.Table) (o writeOptions, err error) {
	settings := f.settingsOf(table)
	o = writeOptions{settings: settings, warn: f.env.Warn}
	o.hybridDates = conf.ParquetWriteGregorian.IsSet(settings) && !conf.ParquetWriteGregorian.Get(settings)
	if conf.ParquetWriteInt64.Get(settings) {
		o.ticksPerSecond = ticksPerSecondOf(conf.ParquetTimeUnit.Get(settings))
	} else {
		o.hybridTimestamps = conf.ParquetWriteLegacy.Get(settings)
	}
	for key := range table.Properties {
		if strings.HasPrefix(key, "parquet.encryption.") || strings.HasPrefix(key, "parquet.crypto.") {
			o.warn("the property " + key + " of " + table.FullName() + " has no effect: files are not encrypted")
		}
	}
	o.codec, err = codecNamed(settings[compressionKey])
	return o, err
}

func ticksPerSecondOf(unit string) int64 {
	switch unit {
	case "millis":
		return millisPerSecond
	case "micros":
		return microsPerSecond
	default:
		return nanosPerSecond
	}
}

// footerKeys tells Hive, and our reader, how dates and timestamps are meant.
func (o *writeOptions) footerKeys() []spec.KeyValue {
	return []spec.KeyValue{
		{Key: hiveZoneKey, Value: "UTC"},
		{Key: hiveGregorianKey, Value: strconv.FormatBool(!o.hybridDates)},
		{Key: hiveLegacyZoneKey, Value: strconv.FormatBool(o.hybridTimestamps)},
	}
}

func codecNamed(name string) (compress.Codec, error) {
	switch strings.ToUpper(name) {
	case "", "SNAPPY":
		return &quickSnappy{}, nil
	case "UNCOMPRESSED", "NONE":
		return &uncompressed.Codec{}, nil
	case "GZIP":
		return &gzip.Codec{Level: gzip.DefaultCompression}, nil
	case "ZSTD":
		return &zstd.Codec{}, nil
	case "LZ4", "LZ4_RAW":
		return &lz4.Codec{Level: lz4.Fastest}, nil
	case "BROTLI":
		return &brotli.Codec{Quality: 1}, nil
	default:
		return nil, diag.Errorf("%s cannot be %s", compressionKey, name).Hint("use SNAPPY, ZSTD, GZIP, LZ4, BROTLI or UNCOMPRESSED")
	}
}

// quickSnappy searches less hard for repeats than the library's codec does.
type quickSnappy struct{ snappy.Codec }

func (*quickSnappy) Encode(dst, src []byte) ([]byte, error) { return s2.EncodeSnappy(dst, src), nil }
