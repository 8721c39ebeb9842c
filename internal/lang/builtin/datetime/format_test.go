package datetime

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/internal/fntest"
	"github.com/minihive/minihive/internal/lang/builtin/javatime"
)

func someSeconds(random *rand.Rand, center, spread int64) *vec.Vector {
	seconds := vec.New(types.BigInt)
	seconds.Reset(300)
	for i := range seconds.Int64s() {
		seconds.Int64s()[i] = center + random.Int64N(spread)
		if random.IntN(20) == 0 {
			seconds.Int64s()[i] = int64(random.Uint64())
			seconds.SetNull(i)
		}
	}
	return seconds
}

func asTimestamps(seconds *vec.Vector) *vec.Vector {
	times := vec.New(types.Timestamp)
	times.Reset(seconds.Len())
	times.AddNulls(seconds)
	for i, second := range seconds.Int64s() {
		times.Int128s()[i] = types.Int128{Hi: second, Lo: uint64(i) * 1234567}
	}
	return times
}

// A pattern that is not known to be constant is applied row by row.
func TestBatchesAreFormattedAsRowsAre(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	zone, _ := javatime.Zone("America/New_York")
	patterns := []string{"yyyyMMdd", "yyyy-MM-dd HH", "EEE hh:mm a", "ww 'of' YYYY", "dd[ HH]", "ppd", "pd", "HH:mm:ss.SSS", "yyyy-MM-dd HH:mm:ss"}
	centers := []int64{1710054000 - 5000, -40000, -2177452800 - 40000, 253402300800 - 90000}
	coded := 0
	for round := range 300 {
		function := fntest.Find(Functions(), []string{"from_unixtime", "date_format"}[round%2])
		pattern := fntest.Text(patterns[random.IntN(len(patterns))], 300)
		center, spread := centers[random.IntN(len(centers))], int64(1000)<<random.IntN(20)
		next := func() *vec.Vector {
			seconds := someSeconds(random, center, spread)
			center += spread / 2
			if function.Name == "date_format" {
				return asTimestamps(seconds)
			}
			return seconds
		}
		call := fntest.Call(function, next(), pattern)
		call.Context.Zone = func() *time.Location { return zone }
		call.Context.Settings = conf.Settings{}
		if dialect := random.IntN(3); dialect > 0 {
			call.Context.Settings[conf.DateFormatter.Key] = []string{1: "datetime", 2: "simple"}[dialect]
		}
		batches, err := function.Scalar(call)
		if err != nil {
			continue
		}
		call.Args[1].Constant = nil
		rows, err := function.Scalar(call)
		fntest.Must(t, err)
		byBatch, byRow := batches.NewKernel(), rows.NewKernel()
		for range 4 {
			times := next()
			got := fntest.Run(t, byBatch, vec.New(types.String), times, pattern)
			want := fntest.Run(t, byRow, vec.New(types.String), times, pattern)
			dictionary, _ := got.Codes()
			coded += vec.Bit(dictionary != nil)
			for i := range times.Len() {
				if !times.IsNull(i) && vec.Compare(got, i, want, i) != 0 {
					t.Fatalf("%s(%v, %q) is %v, not %v", function.Name, times.Value(i), pattern.Value(0).Str, got.Value(i), want.Value(i))
				}
			}
		}
	}
	if coded < 100 {
		t.Errorf("only %d batches were looked up in a dictionary", coded)
	}
}

func TestISOWeeksAgreeWithPackageTime(t *testing.T) {
	for days := int64(-20000); days < 60000; days++ {
		if _, want := types.Midnight(days).Time().ISOWeek(); isoWeek(days) != want {
			t.Fatalf("day %d is in week %d, not %d", days, want, isoWeek(days))
		}
	}
}
