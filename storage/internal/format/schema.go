package format

import (
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
)

// MergeSchemas returns a STRUCT that holds both the columns of earlier files and those of another. Either may be types.Void.
func MergeSchemas(earlier, another types.Type) (types.Type, error) {
	return merge(earlier, another, "the schema")
}

// merge returns a type that holds both what earlier files had and what another has under a name.
func merge(earlier, another types.Type, name string) (types.Type, error) {
	both := func(kind types.Kind) bool { return earlier.Kind == kind && another.Kind == kind }
	switch {
	case another == types.Void || earlier == another:
		return earlier, nil
	case both(types.KindStruct) || earlier == types.Void && another.Kind == types.KindStruct:
		return mergeMembers(earlier, another)
	case earlier == types.Void:
		return another, nil
	case both(types.KindArray):
		element, err := merge(earlier.Element(), another.Element(), name)
		return types.Array(element), err
	case both(types.KindMap):
		pair, err := mergeMembers(earlier, another)
		if err != nil {
			return earlier, err
		}
		return types.Map(pair.Key(), pair.Element()), nil
	case earlier.Layout() == types.Views && another.Layout() == types.Views:
		return types.String, nil
	}
	if common, ok := types.Common(earlier, another); ok && !common.IsNested() {
		return common, nil
	}
	return earlier, diag.Errorf("%s is %s here, but %s in an earlier file", name, another, earlier)
}

func mergeMembers(earlier, another types.Type) (types.Type, error) {
	members := slices.Clone(earlier.Fields())
	places := map[string]int{}
	for i, member := range members {
		places[member.Name] = i
	}
	seen := map[string]bool{}
	for _, member := range another.Fields() {
		if seen[member.Name] {
			return earlier, diag.Errorf("two columns are named %s, apart from letter case", member.Name)
		}
		seen[member.Name] = true
		place, known := places[member.Name]
		if !known {
			members = append(members, member)
			continue
		}
		merged, err := merge(members[place].Type, member.Type, member.Name)
		if err != nil {
			return earlier, err
		}
		members[place].Type = merged
	}
	return types.Struct(members...), nil
}
