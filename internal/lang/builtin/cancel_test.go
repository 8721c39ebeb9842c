package builtin

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/internal/fntest"
)

// Each of these calls takes minutes or more for its one row, so a kernel that missed the cancellation would time the test out.
func TestLongKernelsStopWhenCancelled(t *testing.T) {
	const long = 2 << 20
	text := func(parts ...string) *vec.Vector { return fntest.Text(strings.Join(parts, ""), 1) }
	as := strings.Repeat("a", long)
	calls := []struct {
		function string
		args     []*vec.Vector
	}{
		{"levenshtein", []*vec.Vector{text(as), text(strings.Repeat("b", long))}},
		{"like", []*vec.Vector{text(as), text("%", strings.Repeat("a_", long/4), "b%")}},
		{"rlike", []*vec.Vector{text(as, as, as), text("(?:[ab]?){900}(?:a|aa){500}[cd]")}},
		{"rlike", []*vec.Vector{text(as[:100]), text(`^(a+)+\1[bc]`)}},
		{"regexp_replace", []*vec.Vector{text(as, as, as), text("a(?=a*$)"), text("x")}},
		{"xpath_int", []*vec.Vector{text("<r>", strings.Repeat("<a/>", 5000), "</r>"), text("count(//a[count(//a[count(//a) > 1]) > 1])")}},
	}
	for _, call := range calls {
		kernel, out := fntest.Bind(t, Lookup(call.function), call.args...)
		out.Reset(1)
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
		err := kernel.Eval(ctx, call.args, out)
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s ended with %v", call.function, err)
		}
	}
}
