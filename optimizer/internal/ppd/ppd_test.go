package ppd

import (
	"testing"

	"github.com/minihive/minihive/internal/model/ir"
)

func TestEveryKindHasAProcessor(t *testing.T) {
	for _, kind := range ir.Kinds() {
		if with := processorFor(kind); with == nil || with.obstacle == nil {
			t.Errorf("nothing says which conjuncts may pass a %s", kind)
		}
	}
}
