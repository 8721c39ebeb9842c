package catalogtest

import (
	"testing"

	"github.com/minihive/minihive/internal/model/meta"
)

func (s suite) functions(t *testing.T) {
	for _, jar := range []string{"hdfs://nn/first.jar", "hdfs://nn/second.jar"} {
		function := &meta.Function{Database: s.database.Name, Name: "f", Class: "a.B", Resources: []meta.Resource{{Kind: "jar", URI: jar}}}
		s.apply(t, meta.Change{Kind: meta.PutFunction, Function: function})
		found, err := s.Function(t.Context(), function.Database, function.Name)
		if err != nil {
			t.Fatal(err)
		}
		same(t, "function", found, function)
	}
	names, err := s.Functions(t.Context(), s.database.Name)
	if err != nil {
		t.Fatal(err)
	}
	same(t, "functions", names, []string{"f"})
	s.apply(t, meta.Change{Kind: meta.DropFunction, Function: &meta.Function{Database: s.database.Name, Name: "f"}})
	_, err = s.Function(t.Context(), s.database.Name, "f")
	wantError(t, err, meta.ErrNotFound)
}
