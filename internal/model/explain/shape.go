package explain

import (
	"context"
	"fmt"
	"strings"

	"github.com/minihive/minihive/internal/model/ir"
)

// Shape returns a text that two plans share if their operators do the same. Operators' numbers and figures do not count.
func Shape(ctx context.Context, stmt *ir.Statement) string {
	g := stmt.Graph
	places := map[*ir.Op]int{}
	var renumbering []string
	for place, op := range g.Ops() {
		places[op] = place
		renumbering = append(renumbering, op.String(), fmt.Sprintf("%s[%d]", op.Kind(), place))
	}
	var shape strings.Builder
	for _, op := range g.Ops() {
		if ctx.Err() != nil {
			break
		}
		fmt.Fprintf(&shape, "%s %v", op.Kind(), describe(g, op))
		for _, input := range op.Inputs {
			fmt.Fprintf(&shape, " %d", places[input])
		}
		shape.WriteByte('\n')
	}
	return strings.NewReplacer(renumbering...).Replace(shape.String())
}
