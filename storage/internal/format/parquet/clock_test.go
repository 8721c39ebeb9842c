package parquet

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/meta"
)

const (
	byJava  = "parquet-mr version 1.13.1"
	byArrow = "parquet-cpp-arrow version 17.0.0"
)

type keyValues = map[string]string

func writtenBy(t *testing.T, data []byte, writer string, keys keyValues) meta.File {
	return withFooter(t, data, func(m *spec.FileMetaData) {
		m.CreatedBy = writer
		m.KeyValueMetadata = nil
		for key, value := range keys {
			m.KeyValueMetadata = append(m.KeyValueMetadata, spec.KeyValue{Key: key, Value: value})
		}
	})
}

func setMachineZone(t *testing.T, name string) {
	earlier := time.Local
	time.Local = must(time.LoadLocation(name))
	t.Cleanup(func() { time.Local = earlier })
}

func int96File(t *testing.T, utc string) []byte {
	moment := must(time.Parse(time.DateTime, utc))
	words := numbersIn[uint32](appendInt96(nil, types.Int128{Hi: moment.Unix()}))
	return encodedBy(t, []struct{ At deprecated.Int96 }{{deprecated.Int96(words)}})
}

func TestTheWriterDecidesTheZoneOfAnInt96(t *testing.T) {
	setMachineZone(t, "Asia/Tokyo")
	const summer, winter = "2024-07-01 12:00:00", "2024-01-01 02:00:00"
	newYork := keyValues{hiveZoneKey: "America/New_York"}
	for name, test := range map[string]struct {
		stored, writer   string
		keys, properties keyValues
		want             string
	}{
		"Hive in summer":   {summer, byJava, newYork, nil, "2024-07-01 08:00:00"},
		"Hive in winter":   {winter, byJava, newYork, nil, "2023-12-31 21:00:00"},
		"a fixed offset":   {summer, byJava, keyValues{hiveZoneKey: "GMT+05:30"}, nil, "2024-07-01 17:30:00"},
		"Hive 2":           {summer, byJava, nil, nil, "2024-07-01 21:00:00"},
		"Spark":            {summer, byJava, keyValues{sparkVersionKey: "3.5.1"}, nil, "2024-07-01 21:00:00"},
		"Arrow":            {summer, byArrow, nil, nil, summer},
		"Arrow, converted": {summer, byArrow, nil, keyValues{conf.ParquetSkipZones.Key: "false"}, "2024-07-01 21:00:00"},
		"ours":             {summer, createdBy, nil, keyValues{conf.ParquetSkipZones.Key: "false"}, summer},
		"a Julian day":     {"1000-01-06 00:00:00", byJava, keyValues{hiveZoneKey: "UTC"}, nil, "1000-01-01 00:00:00"},
		// New York kept its own mean time, 4:56:02 behind, which java.util does not know.
		"new zone rules": {"1850-01-01 12:00:00", byJava, newYork, nil, "1850-01-01 07:03:58"},
		"old zone rules": {
			"1850-01-01 12:00:00", byJava, keyValues{hiveZoneKey: "America/New_York", hiveLegacyZoneKey: "true"}, nil, "1850-01-01 07:00:00",
		},
	} {
		t.Run(name, func(t *testing.T) {
			table := tableOf("at:timestamp")
			table.Properties = test.properties
			expectLines(t, specOf(table, writtenBy(t, int96File(t, test.stored), test.writer, test.keys)), test.want)
		})
	}
	nowhere := writtenBy(t, int96File(t, summer), byJava, keyValues{hiveZoneKey: "Atlantis"})
	expectError(t, specOf(tableOf("at:timestamp"), nowhere), "Atlantis")
}

func TestTheWriterDecidesTheCalendarOfADate(t *testing.T) {
	const julian, gregorian = "1000-01-01", "1000-01-06" // one day
	data := encodedBy(t, []struct {
		Day int32 `parquet:"day,date"`
	}{{int32(types.DaysFromCivil(1000, 1, 6))}})
	for name, test := range map[string]struct {
		writer           string
		keys, properties keyValues
		want             string
	}{
		"Hive 2":          {byJava, nil, nil, julian},
		"Hive 2, told":    {byJava, nil, keyValues{conf.ParquetReadGregorian.Key: "true"}, gregorian},
		"Hive 4":          {byJava, keyValues{hiveGregorianKey: "false"}, keyValues{conf.ParquetReadGregorian.Key: "true"}, julian},
		"Hive, proleptic": {byJava, keyValues{hiveGregorianKey: "true"}, nil, gregorian},
		"Spark 2":         {byJava, keyValues{sparkVersionKey: "2.4.8"}, nil, julian},
		"Spark 3":         {byJava, keyValues{sparkVersionKey: "3.5.1"}, nil, gregorian},
		"Spark 3, legacy": {byJava, keyValues{sparkVersionKey: "3.5.1", sparkLegacyKey: ""}, nil, julian},
		"Arrow":           {byArrow, nil, nil, gregorian},
		"Arrow, told":     {byArrow, nil, keyValues{conf.ParquetReadGregorian.Key: "false"}, julian},
		"ours":            {createdBy, nil, keyValues{conf.ParquetReadGregorian.Key: "false"}, gregorian},
	} {
		t.Run(name, func(t *testing.T) {
			table := tableOf("day:date")
			table.Properties = test.properties
			expectLines(t, where(specOf(table, writtenBy(t, data, test.writer, test.keys)), expr.OpEq, test.want), test.want)
		})
	}
}

// Clocks went back from 02:00 to 01:00 between the second instant and the third.
func TestBoundsHoldWhereClocksGoBack(t *testing.T) {
	setMachineZone(t, "America/New_York")
	type row struct {
		At int64 `parquet:"at,timestamp(millisecond)"`
	}
	change := must(time.Parse(time.DateTime, "2024-11-03 06:00:00"))
	var rows []row
	for _, minutes := range []time.Duration{-40, -10, 5, 30} {
		rows = append(rows, row{change.Add(minutes * time.Minute).UnixMilli()})
	}
	all := specOf(tableOf("at:timestamp"), save(t, encodedBy(t, rows)))
	expectLines(t, where(all, expr.OpGt, "2024-11-03 01:45:00"), "2024-11-03 01:50:00")
	expectLines(t, where(all, expr.OpLt, "2024-11-03 01:10:00"), "2024-11-03 01:05:00")
}

func TestAClockRemembersOnlyWhatHoldsForAPeriod(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 0))
	zone := must(time.LoadLocation("Europe/Amsterdam"))
	for _, fresh := range []clock{{zone: zone}, {zone: zone, isHybrid: true}, {zone: zone, isHybrid: true, legacyZone: zone}} {
		used := fresh
		for range 2000 {
			spread := []int64{1e5, 1e9, 3e10}[random.IntN(3)]
			got := []types.Int128{{Hi: legacyEnd + random.Int64N(2*spread) - spread}}
			want := []types.Int128{got[0]}
			used.convert(got)
			new(fresh).convert(want)
			if got[0] != want[0] {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	}
}
