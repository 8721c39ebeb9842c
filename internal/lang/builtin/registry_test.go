package builtin

import (
	"testing"

	"github.com/minihive/minihive/internal/lang/fn"
)

func TestEachIDHasAFunction(t *testing.T) {
	for id := fn.ID(1); id <= fn.LastID; id++ {
		if ByID(id) == nil {
			t.Errorf("no function has the ID after that of %s", ByID(id-1).Name)
		}
	}
}
