package rules

import (
	"testing"

	"github.com/minihive/minihive/internal/model/ir"
)

func TestEveryKindHasAPruner(t *testing.T) {
	for _, kind := range ir.Kinds() {
		if pruners[kind] == nil {
			t.Errorf("nothing says which columns a %s may drop", kind)
		}
	}
}
