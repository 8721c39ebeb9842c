package record

import (
	"reflect"
	"testing"

	"github.com/minihive/minihive/internal/model/meta"
)

// Warehouses hold these bytes. Never change them.
const storedFunctionIntent = `{"Tables":["database d"],"Moves":null,"Folders":null,"Changes":[{"Kind":8,"Database":null,"Table":null,` +
	`"Altered":null,"Partitions":[],"Function":{"Database":"d","Name":"f","Class":"a.B",` +
	`"Resources":[{"Kind":"jar","URI":"hdfs:///b.jar"}],"StandIns":["CREATE MACRO f(x) x"]}}],"Metastore":""}`

func TestAFunctionKeepsItsStoredForm(t *testing.T) {
	function := &meta.Function{
		Database: "d", Name: "f", Class: "a.B",
		Resources: []meta.Resource{{Kind: "jar", URI: "hdfs:///b.jar"}}, StandIns: []string{"CREATE MACRO f(x) x"},
	}
	intent := &Intent{Tables: []string{"database d"}, Changes: []meta.Change{{Kind: meta.PutFunction, Function: function}}}
	if got := string(must(intent.Encode("/w"))); got != storedFunctionIntent || intent.Version() != LatestVersion {
		t.Errorf("version %d\n got %s\nwant %s", intent.Version(), got, storedFunctionIntent)
	}
	read := must(DecodeIntent([]byte(storedFunctionIntent), "/w")).Changes[0]
	if read.Kind != meta.PutFunction || !reflect.DeepEqual(read.Function, function) {
		t.Errorf("read back %+v", read)
	}
}
