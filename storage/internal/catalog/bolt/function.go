package bolt

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/record"
)

func functionKey(database, name string) string { return "function/" + database + "/" + name }

// Functions lists the functions of a database.
func (c *Catalog) Functions(_ context.Context, database string) ([]string, error) {
	return c.names(functionKey(database, ""))
}

// Function finds a function.
func (c *Catalog) Function(_ context.Context, database, name string) (*meta.Function, error) {
	var stored record.Function
	err := c.store.view(func(p pairs) error {
		entry := p.get(functionKey(database, name))
		if entry == nil {
			return fmt.Errorf("function %s.%s %w", database, name, meta.ErrNotFound)
		}
		return json.Unmarshal(entry, &stored)
	})
	if err != nil {
		return nil, err
	}
	return stored.Meta(), nil
}

func changeFunction(p pairs, kind meta.ChangeKind, function *meta.Function) error {
	if err := requireDatabase(p, function.Database); err != nil {
		return err
	}
	key := functionKey(function.Database, function.Name)
	if kind == meta.DropFunction {
		return p.remove(key)
	}
	return putJSON(p, key, record.OfFunction(function))
}

func removeFunctions(p pairs, database string) error {
	var names []string
	for name := range p.scan(functionKey(database, "")) {
		names = append(names, name)
	}
	var errs []error
	for _, name := range names {
		errs = append(errs, p.remove(functionKey(database, name)))
	}
	return errors.Join(errs...)
}
