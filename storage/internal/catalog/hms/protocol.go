package hms

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/apache/thrift/lib/go/thrift"
	api "github.com/beltran/gohive/hive_metastore"
)

// nullingProtocol leaves out the empty strings that the metastore wants to be null, such as a view's location.
// The generated client has no other way to say null.
type nullingProtocol struct {
	thrift.TProtocol
	heldName string // of a field whose header waits for its value
	heldID   int16
}

func isNullWhenEmpty(field string) bool {
	switch field {
	case "location", "locationUri", "inputFormat", "outputFormat", "serializationLib",
		"viewOriginalText", "viewExpandedText", "comment", "col_name":
		return true
	}
	return false
}

func (p *nullingProtocol) WriteFieldBegin(ctx context.Context, name string, t thrift.TType, id int16) error {
	if t != thrift.STRING || !isNullWhenEmpty(name) {
		return p.TProtocol.WriteFieldBegin(ctx, name, t, id)
	}
	p.heldName = name
	p.heldID = id
	return nil
}

func (p *nullingProtocol) WriteString(ctx context.Context, value string) error {
	name := p.heldName
	p.heldName = ""
	if name == "" {
		return p.TProtocol.WriteString(ctx, value)
	}
	if value == "" {
		return nil
	}
	if err := p.TProtocol.WriteFieldBegin(ctx, name, thrift.STRING, p.heldID); err != nil {
		return err
	}
	return p.TProtocol.WriteString(ctx, value)
}

// errListBucketed refuses to store a record again that has lost a part on its way here.
var errListBucketed = errors.New("a table that is SKEWED BY … STORED AS DIRECTORIES can be changed only by Hive")

// isListBucketed reports whether a record maps skewed values to folders. The generated structs have no field for that map.
func isListBucketed(sd *api.StorageDescriptor) bool { return sd.GetStoredAsSubDirectories() }

// The copies below are deep enough for the changes that we make. Lists are replaced, never changed in place.

func copyTable(raw *api.Table) *api.Table {
	copied := *raw
	copied.Sd = copyDescriptor(raw.Sd)
	copied.Parameters = copyParameters(raw.Parameters)
	return &copied
}

func copyPartition(raw *api.Partition) *api.Partition {
	copied := *raw
	copied.Sd = copyDescriptor(raw.Sd)
	copied.Parameters = copyParameters(raw.Parameters)
	return &copied
}

func copyDescriptor(sd *api.StorageDescriptor) *api.StorageDescriptor {
	copied := *sd
	copied.SerdeInfo = new(*sd.SerdeInfo)
	copied.SerdeInfo.Parameters = copyParameters(sd.SerdeInfo.Parameters)
	return &copied
}

// copyParameters never returns nil.
func copyParameters(parameters map[string]string) map[string]string {
	copied := make(map[string]string, len(parameters))
	maps.Copy(copied, parameters)
	return copied
}

func sameColumns(a, b []*api.FieldSchema) bool {
	return slices.EqualFunc(a, b, (*api.FieldSchema).Equals)
}

// sameParameters ignores the time of the last change, which the metastore sets.
func sameParameters(a, b map[string]string) bool {
	return maps.Equal(without(a, changeTimeKey), without(b, changeTimeKey))
}

func without(parameters map[string]string, key string) map[string]string {
	copied := copyParameters(parameters)
	delete(copied, key)
	return copied
}
