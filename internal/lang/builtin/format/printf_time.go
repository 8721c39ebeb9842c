package format

import (
	"fmt"
	"strconv"
	"time"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin/javatime"
)

// timeParts are the letters that may follow %t.
const timeParts = "HIklMSLNpzZsQBbhAaCYyjmdeRTrDFc"

// instantOf reads an integer as milliseconds since 1970.
func instantOf(t types.Type, v types.Value, zone *time.Location) time.Time {
	switch t {
	case types.Timestamp:
		return javatime.Instant(v.Num, zone)
	case types.Date:
		return javatime.Instant(types.Midnight(v.Int()), zone)
	default:
		return time.UnixMilli(v.Int()).In(zone)
	}
}

// timeLayouts gives Go's layout for the parts that have one.
var timeLayouts = ['z' + 1]string{
	'H': "15", 'I': "03", 'l': "3", 'M': "04", 'S': "05", 'p': "pm", 'z': "-0700",
	'B': "January", 'b': "Jan", 'h': "Jan", 'A': "Monday", 'a': "Mon",
	'Y': "2006", 'y': "06", 'j': "002", 'm': "01", 'd': "02", 'e': "2",
	'R': "15:04", 'T': "15:04:05", 'r': "03:04:05 PM", 'D': "01/02/06", 'F': "2006-01-02",
}

func writeTime(part byte, t time.Time) string {
	switch part {
	case 'k':
		return strconv.Itoa(t.Hour())
	case 'L':
		return fmt.Sprintf("%03d", t.Nanosecond()/types.NanosPerMilli)
	case 'N':
		return fmt.Sprintf("%09d", t.Nanosecond())
	case 's':
		return strconv.FormatInt(t.UnixMilli()/1000, 10)
	case 'Q':
		return strconv.FormatInt(t.UnixMilli(), 10)
	case 'C':
		return fmt.Sprintf("%02d", t.Year()/100)
	case 'Z':
		return javatime.ZoneName(t)
	case 'c':
		return t.Format("Mon Jan 02 15:04:05 ") + javatime.ZoneName(t) + t.Format(" 2006")
	default:
		return t.Format(timeLayouts[part])
	}
}
