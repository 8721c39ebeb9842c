package bind

import (
	"fmt"
	"time"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin/javatime"
)

// zone is the session's time zone.
func (b *binder) zone() *time.Location {
	name := conf.TimeZone.Get(b.env.Settings)
	location, known := javatime.SessionZone(name)
	if !known {
		b.env.Warn(diag.Warning{Text: fmt.Sprintf("%s names no known zone: %q; UTC is used", conf.TimeZone.Key, name)})
	}
	return location
}

// inSessionZone gives that zone to the instants in a type. Each type that enters a statement needs this.
func (b *binder) inSessionZone(t types.Type) types.Type {
	if !t.Contains(types.KindInstant) {
		return t
	}
	return t.InZone(b.calls.Zone())
}

// withSessionZone does so for the columns of a scan.
func (b *binder) withSessionZone(scan relation) relation {
	for i, c := range scan.columns {
		if zoned := b.inSessionZone(c.value.Type); zoned != c.value.Type {
			scan.op, scan.columns[i].value = b.addColumn(scan.op, c.name, cast(c.value, zoned))
		}
	}
	return scan
}

// now is the time that the whole statement sees.
func (b *binder) now() time.Time {
	fixed := conf.FixedClock.Get(b.env.Settings)
	if fixed.IsZero() {
		return time.Now()
	}
	year, month, day := fixed.Date()
	return time.Date(year, month, day, fixed.Hour(), fixed.Minute(), fixed.Second(), fixed.Nanosecond(), b.calls.Zone())
}
