package json

import (
	"strings"

	"github.com/minihive/minihive/internal/data/jsonscan"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/fn"
)

func bindRead(call fn.Call) (*fn.Scalar, error) {
	name, err := call.Constant(1)
	if err != nil {
		return nil, err
	}
	t, err := types.Parse(strings.ToLower(name.Str))
	if err != nil {
		return nil, err
	}
	return call.Gives(t, fn.EachRowWith(func() func(*fn.Row) {
		var d document
		return func(r *fn.Row) {
			d.Split(r.Bytes(0))
			if d.root == jsonscan.None && strings.TrimSpace(r.Text(0)) != "" {
				r.Failf("was given text that is not JSON: %.60q", r.Text(0))
				return
			}
			r.SetValue(d.read(r, d.root, t))
		}
	}))
}

// read converts a value as CAST would. What has another shape than t becomes NULL.
func (d *document) read(r *fn.Row, n jsonscan.Node, t types.Type) types.Value {
	switch kind := d.Kind(n); {
	case kind == jsonscan.Null || r.Stopped():
		return types.Null
	case !t.IsNested():
		scalar, _ := types.ParseText(t, d.AppendText(nil, n, jsonscan.AsWritten))
		return scalar
	case t.Kind == types.KindArray && kind == jsonscan.Array:
		return d.readArray(r, n, t)
	case t.Kind == types.KindMap && kind == jsonscan.Object:
		return d.readMap(r, n, t)
	case t.Kind == types.KindStruct && kind == jsonscan.Object:
		return d.readStruct(r, n, t)
	default:
		return types.Null
	}
}

func (d *document) readArray(r *fn.Row, array jsonscan.Node, t types.Type) types.Value {
	var elements []types.Value
	for element := range d.Children(array) {
		elements = append(elements, d.read(r, element, t.Element()))
	}
	return types.NestedValue(elements...)
}

func (d *document) readMap(r *fn.Row, object jsonscan.Node, t types.Type) types.Value {
	var items []types.Value
	places := map[string]int{} // of each key's value in items
	for member := range d.Children(object) {
		key, _ := types.ParseText(t.Key(), d.Key(member))
		value := d.read(r, member, t.Element())
		keyText := string(types.AppendJSON(nil, t.Key(), key))
		if at, found := places[keyText]; found {
			items[at] = value
			continue
		}
		items = append(items, key, value)
		places[keyText] = len(items) - 1
	}
	return types.NestedValue(items...)
}

func (d *document) readStruct(r *fn.Row, object jsonscan.Node, t types.Type) types.Value {
	members := make([]types.Value, len(t.Fields()))
	for member := range d.Children(object) {
		if at := t.MemberIndex(fn.AsText(d.Key(member))); at >= 0 {
			members[at] = d.read(r, member, t.Fields()[at].Type)
		}
	}
	return types.NestedValue(members...)
}
