package regex

import (
	"math/rand/v2"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/internal/fntest"
)

// A group keeps a pattern from the searches for bytes and literals.
func TestSimplePatternsSplitAsOthersDo(t *testing.T) {
	const rows = 20
	random := rand.New(rand.NewPCG(1, 2))
	patterns := []string{",", "[,=]", "=", ",,", "é", "a=", ",+"}
	for round := range 1000 {
		function := fntest.Find(Functions(), []string{"split", "str_to_map"}[round%2])
		texts := fntest.RandomTexts(random, "aaaab,=é", 4<<random.IntN(6), rows)
		simple, general := []*vec.Vector{texts}, []*vec.Vector{texts}
		for range 1 + round%2 {
			pattern := patterns[random.IntN(len(patterns))]
			simple = append(simple, fntest.Text(pattern, rows))
			general = append(general, fntest.Text("("+pattern+")", rows))
		}
		key := []*vec.Vector{fntest.Int(random.IntN(6)-1, rows), fntest.Text(fntest.RandomText(random, "aab=", 2), rows)}[round%2]
		bound, err := function.Scalar(fntest.Call(function, simple...))
		fntest.Must(t, err)
		whole := fntest.Run(t, bound.NewKernel(), vec.New(bound.Result), simple...)
		elements := fntest.Run(t, bound.NewLookup(), vec.New(types.String), append(simple, key)...)
		want := fntest.Apply(t, function, general...)
		for i := range rows {
			if vec.Compare(whole, i, want, i) != 0 || types.Compare(elements.Value(i), elementOf(want, i, key)) != 0 {
				t.Fatalf("%s of %q by %q is %v, with %v for %v; want %v",
					function.Name, texts.Value(i).Str, simple[1].Value(0).Str, whole.Value(i), elements.Value(i), key.Value(0), want.Value(i))
			}
		}
	}
}

func elementOf(collection *vec.Vector, row int, key *vec.Vector) types.Value {
	span := collection.Spans()[row]
	for place := range int(span.Len) {
		at := int(span.Off) + place
		if collection.Type.Kind == types.KindArray && int64(place) == key.Int64s()[row] {
			return collection.Child(0).Value(at)
		}
		if collection.Type.Kind == types.KindMap && vec.Compare(collection.Child(0), at, key, row) == 0 {
			return collection.Child(1).Value(at)
		}
	}
	return types.Null
}
