package formats

import (
	"fmt"
	"time"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
)

func isTimestamp(column meta.Column) bool {
	return column.Type == types.Timestamp || column.Type == types.Instant
}

// localOffsets lists the offsets that the machine's zone has had, since Go does not tell its name. It is empty for UTC.
func localOffsets() string {
	const lastYear = 2040 // a zone's rules only repeat afterwards
	var offsets []byte
	for moment := (time.Time{}).Local(); moment.Year() <= lastYear; {
		_, offset := moment.Zone()
		if offset != 0 {
			offsets = fmt.Appendf(offsets, "%d%+d ", moment.Unix(), offset)
		}
		_, end := moment.ZoneBounds()
		if !end.After(moment) {
			break
		}
		moment = end
	}
	return string(offsets)
}
