package hms

import (
	"context"

	"github.com/apache/thrift/lib/go/thrift"
)

// omitting leaves out the empty strings that the metastore wants to be null, such as a view's location. The generated
// client has no other way to say null.
type omitting struct {
	thrift.TProtocol
	heldName string // of a field whose header waits for its value
	heldID   int16
}

func (p *omitting) WriteFieldBegin(ctx context.Context, name string, t thrift.TType, id int16) error {
	switch name {
	case "location", "locationUri", "inputFormat", "outputFormat", "serializationLib", "viewOriginalText", "viewExpandedText", "comment":
		if t == thrift.STRING {
			p.heldName, p.heldID = name, id
			return nil
		}
	}
	return p.TProtocol.WriteFieldBegin(ctx, name, t, id)
}

func (p *omitting) WriteString(ctx context.Context, value string) error {
	if name := p.heldName; name != "" {
		if p.heldName = ""; value == "" {
			return nil
		}
		if err := p.TProtocol.WriteFieldBegin(ctx, name, thrift.STRING, p.heldID); err != nil {
			return err
		}
	}
	return p.TProtocol.WriteString(ctx, value)
}
