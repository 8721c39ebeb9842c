package bind

import (
	"fmt"
	"strings"
	"time"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/builtin/javatime"
)

// zone is the session's time zone.
func (b *binder) zone() *time.Location {
	name := conf.TimeZone.Get(b.env.Settings)
	if strings.EqualFold(name, "local") {
		return time.Local
	}
	location, known := javatime.Zone(name)
	if !known {
		b.env.Warn(diag.Warning{Text: fmt.Sprintf("%s names no known zone: %q; UTC is used", conf.TimeZone.Key, name)})
		return time.UTC
	}
	return location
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
