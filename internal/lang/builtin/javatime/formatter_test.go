package javatime

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/minihive/minihive/internal/data/types"
)

func someZones() (zones []*time.Location) {
	for _, name := range strings.Fields("UTC +05:30 America/New_York Asia/Shanghai Pacific/Apia Africa/Cairo America/Ciudad_Juarez") {
		zone, _ := Zone(name)
		zones = append(zones, zone)
	}
	return zones
}

// someMoment is mostly near a jump of the zone's clocks.
func someMoment(random *rand.Rand, zone *time.Location) time.Time {
	centuries := []int64{1, 2, 100}[random.IntN(3)]
	t := time.Unix((random.Int64N(6e9)-3e9)*centuries, random.Int64N(1e9)).In(zone)
	if start, _ := t.ZoneBounds(); !start.IsZero() && random.IntN(3) > 0 {
		return start.Add(time.Duration(random.Int64N(2e15)-1e15) >> random.IntN(12))
	}
	return t
}

func someLayout(random *rand.Rand) string {
	fields := strings.Fields("yyyy MM dd HH mm ss SSS")[:1+random.IntN(7)]
	if random.IntN(4) == 0 {
		random.Shuffle(len(fields), func(i, j int) { fields[i], fields[j] = fields[j], fields[i] })
		fields = fields[random.IntN(2):]
	}
	literals := []string{"", "", "-", "/", " ", ":", ".", ",", "'T'", "'e'", "年", "1", "+", "[", "M"}
	var pattern strings.Builder
	for _, field := range fields {
		if random.IntN(8) == 0 {
			field = field[:1]
		}
		pattern.WriteString(field + literals[random.IntN(len(literals))])
	}
	return pattern.String() + []string{"", "", "", "Z", "XXX"}[random.IntN(5)]
}

func TestLayoutsAgreeWithPatterns(t *testing.T) {
	const typos = "0123456789012369 -+:JanMAY\xff"
	random := rand.New(rand.NewPCG(1, 2))
	zones := someZones()
	readByLayout := 0
	for range 4000 {
		source := someLayout(random)
		options := Options{Dialect: Dialect(random.IntN(3)), Style: ResolverStyle(random.IntN(3))}
		f, err := options.NewFormatter(source)
		if err != nil {
			continue
		}
		zone := zones[random.IntN(len(zones))]
		for range 20 {
			moment := someMoment(random, zone)
			text, _ := f.Append(nil, moment)
			if got, _ := f.AppendMoment(nil, types.TimestampOf(moment.UTC()), zone); string(got) != string(text) {
				t.Fatalf("%q with %v writes %s as %q, not %q", source, options, moment, got, text)
			}
			if len(text) > 0 && random.IntN(2) == 0 {
				text[random.IntN(len(text))] = typos[random.IntN(len(typos))]
			}
			want, wantOK := f.Parse(string(text), zone)
			if got, ok := f.ParseUnix(string(text), zone); ok != wantOK || ok && got != want.Unix() {
				t.Fatalf("%q with %v reads %q in %s as %d, %v, not %d, %v", source, options, text, zone, got, ok, want.Unix(), wantOK)
			}
			if f.reads != nil {
				readByLayout++
			}
		}
	}
	if readByLayout < 5000 {
		t.Errorf("only %d texts had a layout", readByLayout)
	}
}

func TestOffsetsAgreeWithZones(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var offsets Offsets
	for _, zone := range someZones() {
		for range 20000 {
			moment := someMoment(random, zone)
			stamp := types.TimestampOf(moment.UTC())
			if offsets.FromUTC(stamp, zone) != types.TimestampOf(moment) || offsets.ToUTC(stamp, zone).Hi != Instant(stamp, zone).Unix() {
				t.Fatalf("the offset near %s in %s is wrong", moment, zone)
			}
		}
	}
}
