package avro

import (
	"slices"
	"strings"
	"time"

	library "github.com/twmb/avro"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// decoder reads a value into a row of a vector that has just been reset.
type decoder func(in *input, v *vec.Vector, row int)

// wanted is a column, or a part of one.
type wanted struct {
	name string
	to   types.Type
	// declared is its part of the table's schema, which has the aliases and defaults. It is nil if the table has none.
	declared *schema
}

// resolver makes the decoders of one file, by Avro's rules for a reader's schema that differs from the writer's.
type resolver struct {
	zone     *time.Location // in which timestamps are shown
	isHybrid bool           // days before 1582 are Julian
	warn     func(text string)
}

func mismatch(w wanted, stored *schema) error {
	return diag.Errorf("%s is stored as Avro's %s, which cannot be read as %s", w.name, stored, w.to).
		Hint("give the table the file's type, and use CAST in the query")
}

func (r *resolver) resolve(w wanted, stored *schema) (decoder, error) {
	switch {
	case stored.kind == nullKind:
		return func(_ *input, v *vec.Vector, row int) { v.SetNull(row) }, nil
	case stored.kind == unionKind:
		return r.resolveBranches(w, stored)
	case w.to.Kind == types.KindUnion:
		return r.resolveAlternative(w, stored)
	}
	w.declared = w.alternative(0)
	switch {
	case stored.kind == recordKind && w.to.Kind == types.KindStruct:
		return r.resolveRecord(w, stored)
	case stored.kind == arrayKind && w.to.Kind == types.KindArray,
		stored.kind == mapKind && w.to.Kind == types.KindMap && w.to.Key().IsText():
		return r.resolveItems(w, stored)
	}
	if decode := r.scalarDecoder(w, stored); decode != nil {
		return decode, nil
	}
	return nil, mismatch(w, stored)
}

// alternative is the declared schema of the one with a tag, or nil.
func (w wanted) alternative(tag int) *schema {
	if w.declared == nil || tag >= len(w.declared.alternatives()) {
		return nil
	}
	return w.declared.alternatives()[tag]
}

// resolveBranches lets a branch that does not fit be an error only for a value that takes it, unless no branch fits.
func (r *resolver) resolveBranches(w wanted, stored *schema) (decoder, error) {
	branches := make([]decoder, len(stored.branches))
	var failures []error
	for i, branch := range stored.branches {
		decode, err := r.resolve(w, branch)
		if err != nil {
			failures = append(failures, err)
			decode = func(in *input, _ *vec.Vector, _ int) { in.Fail(err) }
		}
		branches[i] = decode
	}
	if len(failures) > 0 && len(failures) == len(stored.alternatives()) {
		return nil, failures[0]
	}
	return func(in *input, v *vec.Vector, row int) {
		if branch := in.index(len(branches)); branch >= 0 {
			branches[branch](in, v, row)
		}
	}, nil
}

// resolveAlternative reads a value as the alternative that has its very type, or else as the first that it converts to.
func (r *resolver) resolveAlternative(w wanted, stored *schema) (decoder, error) {
	natural, _ := stored.hiveType(hiveLogicalTypes) // one that has none equals no alternative
	tests := []func(alternative wanted) bool{
		func(a wanted) bool { return a.declared != nil && a.declared.isNamedAs(stored) },
		func(a wanted) bool { return a.to == natural },
		func(wanted) bool { return true },
	}
	for _, fits := range tests {
		for tag, member := range w.to.Alternatives() {
			alternative := wanted{w.name, member.Type, w.alternative(tag)}
			if !fits(alternative) {
				continue
			}
			if decode, err := r.resolve(alternative, stored); err == nil {
				return func(in *input, v *vec.Vector, row int) { decode(in, v.Choose(row, tag), row) }, nil
			}
		}
	}
	return nil, mismatch(w, stored)
}

// isNamedAs reports whether a declared schema is of a stored one's kind, and has its name or that for an alias.
func (s *schema) isNamedAs(stored *schema) bool {
	hasName := func(name string) bool { return shortName(name) == shortName(stored.Name) }
	return s.kind == stored.kind && (hasName(s.Name) || slices.ContainsFunc(s.Aliases, hasName))
}

func (r *resolver) resolveItems(w wanted, stored *schema) (decoder, error) {
	element := wanted{name: w.name, to: w.to.Element()}
	if w.declared != nil {
		element.declared = w.declared.element
	}
	decode, err := r.resolve(element, stored.element)
	if err != nil {
		return nil, err
	}
	isMap := stored.kind == mapKind
	return func(in *input, v *vec.Vector, row int) {
		keys := v.Child(0)
		elements := v.Child(vec.Bit(isMap))
		first := elements.Len()
		for count := in.items(); count > 0; count = in.items() {
			for ; count > 0 && in.Err() == nil; count-- {
				if isMap {
					keys.AppendBytes(keys.Type.Clip(in.Take(in.Zigzag())))
				}
				elements.Grow(1)
				decode(in, elements, elements.Len()-1)
			}
		}
		v.Spans()[row] = vec.Span{Off: int32(first), Len: int32(elements.Len() - first)}
	}, nil
}

// step reads a stored field, or supplies a member that the file lacks.
type step struct {
	member  int
	decode  decoder // nil if the field is skipped
	skipped *schema
}

func (r *resolver) resolveRecord(w wanted, stored *schema) (decoder, error) {
	steps := make([]step, len(stored.fields))
	for i, f := range stored.fields {
		steps[i].skipped = f.schema
	}
	for i, member := range w.to.Fields() {
		part := wanted{name: member.Name, to: member.Type}
		declared := field{SchemaField: &library.SchemaField{Name: member.Name}}
		if place := w.declared.findField(member.Name); place >= 0 {
			declared = w.declared.fields[place]
			part.declared = declared.schema
		}
		place := stored.findField(append([]string{declared.Name}, declared.Aliases...)...)
		var err error
		switch {
		case place < 0:
			steps = append(steps, step{member: i})
			steps[len(steps)-1].decode, err = r.resolveMissing(part, declared)
		case steps[place].decode != nil:
			err = diag.Errorf("the field %s would fill two columns or members", stored.fields[place].Name)
		default:
			steps[place].member = i
			steps[place].decode, err = r.resolve(part, stored.fields[place].schema)
		}
		if err != nil {
			return nil, err
		}
	}
	return func(in *input, v *vec.Vector, row int) {
		for _, s := range steps {
			if s.decode == nil {
				in.skip(s.skipped, 0)
			} else {
				s.decode(in, v.Child(s.member), row)
			}
		}
	}, nil
}

// findField returns the place of the field with one of some names, or -1. It prefers the same letter case. s may be nil.
func (s *schema) findField(names ...string) int {
	if s == nil {
		return -1
	}
	for _, equal := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		for _, name := range names {
			if place := slices.IndexFunc(s.fields, func(f field) bool { return equal(f.Name, name) }); place >= 0 {
				return place
			}
		}
	}
	return -1
}

// resolveMissing gives a field that the file lacks its default. Without a schema of the table's, that is NULL.
func (r *resolver) resolveMissing(w wanted, declared field) (decoder, error) {
	switch {
	case declared.schema != nil && !declared.HasDefault:
		return nil, diag.Errorf("lacks the field %s, and the table's Avro schema gives that no default", declared.Name).
			Hint("add one to the schema")
	case declared.Default == nil:
		return r.resolve(w, &schema{kind: nullKind})
	}
	alone, err := declared.Type.Schema(library.WithLaxNames(nil))
	if err != nil {
		return nil, diag.Errorf("the default of %s: %w", declared.Name, err)
	}
	encoded, err := alone.Encode(declared.Default)
	if err != nil {
		return nil, diag.Errorf("the default of %s: %w", declared.Name, err)
	}
	decode, err := r.resolve(w, declared.schema)
	var in input
	return func(_ *input, v *vec.Vector, row int) {
		in.start(encoded)
		decode(&in, v, row)
	}, err
}
