package hms

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	api "github.com/beltran/gohive/hive_metastore"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
)

// Functions lists the functions of a database.
func (c *Catalog) Functions(ctx context.Context, database string) ([]string, error) {
	m := c.newClient()
	defer m.close()
	names, err := m.GetFunctions(ctx, database, "*")
	slices.Sort(names)
	return names, err
}

// Function finds a function.
func (c *Catalog) Function(ctx context.Context, database, name string) (*meta.Function, error) {
	m := c.newClient()
	defer m.close()
	raw, err := m.function(ctx, database, name)
	if err != nil {
		return nil, err
	}
	function := &meta.Function{Database: database, Name: name, Class: raw.ClassName}
	for _, resource := range raw.ResourceUris {
		kind := strings.ToLower(resource.ResourceType.String())
		function.Resources = append(function.Resources, meta.Resource{Kind: kind, URI: resource.URI})
	}
	return function, nil
}

// function lists first, since Hive 2 reports a missing function as it does any other failure.
func (m *client) function(ctx context.Context, database, name string) (*api.Function, error) {
	names, err := m.GetFunctions(ctx, database, "*")
	if err == nil && !slices.Contains(names, name) {
		err = api.NewNoSuchObjectException()
	}
	var raw *api.Function
	if err == nil {
		raw, err = m.GetFunction(ctx, database, name)
	}
	return raw, about("function", database+"."+name, err)
}

func encodeFunction(function *meta.Function) (*api.Function, error) {
	if len(function.StandIns) > 0 {
		return nil, diag.Errorf("a metastore cannot keep the macro %s", function.Name).Hint("use CREATE TEMPORARY MACRO, in a script given with -i")
	}
	raw := &api.Function{
		DbName: function.Database, FunctionName: function.Name, ClassName: function.Class,
		FunctionType: api.FunctionType_JAVA, OwnerType: api.PrincipalType_USER, CreateTime: int32(time.Now().Unix()),
	}
	for _, resource := range function.Resources {
		kind, err := api.ResourceTypeFromString(strings.ToUpper(resource.Kind))
		if err != nil {
			return nil, err
		}
		raw.ResourceUris = append(raw.ResourceUris, &api.ResourceUri{ResourceType: kind, URI: resource.URI})
	}
	return raw, nil
}

// changeFunction is always a statement's only change, so it needs no undoing.
func (t *transaction) changeFunction(ctx context.Context, kind meta.ChangeKind, function *meta.Function) error {
	find := func() (*api.Function, error) { return t.function(ctx, function.Database, function.Name) }
	before, err := find()
	if err != nil && !errors.Is(err, meta.ErrNotFound) {
		return err
	}
	if kind == meta.DropFunction {
		if before == nil {
			return t.unlessResuming(err)
		}
		return t.run(step{
			call:   func() error { return t.DropFunction(ctx, function.Database, function.Name) },
			isMade: func() (bool, error) { return isGone(find()) },
		})
	}
	after, err := encodeFunction(function)
	if err != nil {
		return err
	}
	put := func() error {
		if before == nil {
			return t.CreateFunction(ctx, after)
		}
		after.OwnerName, after.OwnerType = before.OwnerName, before.OwnerType
		return t.replaceFunction(ctx, before, after)
	}
	isMade := func() (bool, error) {
		now, err := find()
		if err != nil {
			return exists(now, err)
		}
		return now.ClassName == after.ClassName && slices.EqualFunc(now.ResourceUris, after.ResourceUris, (*api.ResourceUri).Equals), nil
	}
	return t.run(step{call: put, isMade: isMade})
}

// replaceFunction drops and creates, because alter_function leaves a function's jars as they were.
func (t *transaction) replaceFunction(ctx context.Context, before, after *api.Function) error {
	if err := t.DropFunction(ctx, before.DbName, before.FunctionName); err != nil {
		return err
	}
	err := t.CreateFunction(ctx, after)
	if err != nil {
		return errors.Join(err, t.CreateFunction(ctx, before))
	}
	return nil
}
