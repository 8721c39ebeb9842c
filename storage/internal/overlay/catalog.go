package overlay

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/minihive/minihive/internal/model/meta"
)

// Catalog shows the definitions of one catalog, and keeps every change in another. A database or a table is copied
// there before its first change.
type Catalog struct {
	meta.Catalog // takes the changes
	below        meta.Reader
	// copied holds the names that are no longer looked up below: those of databases, of tables in full, and functionKeys.
	copied sync.Map
}

// NewCatalog lays an empty catalog over another.
func NewCatalog(empty meta.Catalog, below meta.Reader) *Catalog {
	return &Catalog{Catalog: empty, below: below}
}

func (c *Catalog) isCopied(name string) bool {
	_, copied := c.copied.Load(name)
	return copied
}

func (c *Catalog) holding(name string) meta.Reader {
	if c.isCopied(name) {
		return c.Catalog
	}
	return c.below
}

// merge lists the names of both catalogs. prefix makes a full name of each.
func (c *Catalog) merge(prefix string, list func(meta.Reader) ([]string, error)) ([]string, error) {
	old, err := list(c.below)
	if err != nil && !errors.Is(err, meta.ErrNotFound) {
		return nil, err
	}
	old = slices.DeleteFunc(old, func(name string) bool { return c.isCopied(prefix + name) })
	own, err := list(c.Catalog)
	return slices.Compact(slices.Sorted(slices.Values(append(old, own...)))), err
}

// Databases implements meta.Reader.
func (c *Catalog) Databases(ctx context.Context) ([]string, error) {
	return c.merge("", func(r meta.Reader) ([]string, error) { return r.Databases(ctx) })
}

// Tables implements meta.Reader.
func (c *Catalog) Tables(ctx context.Context, database string) ([]string, error) {
	return c.merge(database+".", func(r meta.Reader) ([]string, error) { return r.Tables(ctx, database) })
}

// Functions implements meta.Reader.
func (c *Catalog) Functions(ctx context.Context, database string) ([]string, error) {
	return c.merge(functionKey(database, ""), func(r meta.Reader) ([]string, error) { return r.Functions(ctx, database) })
}

func functionKey(database, name string) string { return "function " + database + "." + name }

// Function implements meta.Reader.
func (c *Catalog) Function(ctx context.Context, database, name string) (*meta.Function, error) {
	return c.holding(functionKey(database, name)).Function(ctx, database, name)
}

// Database implements meta.Reader.
func (c *Catalog) Database(ctx context.Context, name string) (*meta.Database, error) {
	return c.holding(name).Database(ctx, name)
}

// Table implements meta.Reader.
func (c *Catalog) Table(ctx context.Context, database, name string) (*meta.Table, error) {
	return c.holding(database+"."+name).Table(ctx, database, name)
}

// Partitions implements meta.Reader.
func (c *Catalog) Partitions(ctx context.Context, table *meta.Table, filter meta.PartitionFilter) ([]*meta.Partition, int, error) {
	return c.holding(table.FullName()).Partitions(ctx, table, filter)
}

// Apply implements meta.Catalog.
func (c *Catalog) Apply(ctx context.Context, changes ...meta.Change) error {
	for _, change := range changes {
		if err := c.copyFor(ctx, change); err != nil {
			return err
		}
	}
	return c.Catalog.Apply(ctx, changes...)
}

func (c *Catalog) copyFor(ctx context.Context, change meta.Change) error {
	if change.Database != nil {
		return c.copyDatabase(ctx, change.Database.Name)
	}
	if change.Function != nil {
		return c.copyFunction(ctx, change.Function)
	}
	if change.Altered != nil {
		if err := c.copyTable(ctx, change.Altered); err != nil {
			return err
		}
	}
	return c.copyTable(ctx, change.Table)
}

func (c *Catalog) copyDatabase(ctx context.Context, name string) error {
	return c.copyOnce(ctx, name, func() ([]meta.Change, error) {
		database, err := c.below.Database(ctx, name)
		change := meta.Change{Kind: meta.CreateDatabase, Database: database}
		if builtIn, _ := c.Catalog.Database(ctx, name); builtIn != nil {
			change.Kind = meta.AlterDatabase
		}
		return []meta.Change{change}, err
	})
}

func (c *Catalog) copyTable(ctx context.Context, named *meta.Table) error {
	if err := c.copyDatabase(ctx, named.Database); err != nil {
		return err
	}
	return c.copyOnce(ctx, named.FullName(), func() ([]meta.Change, error) {
		table, err := c.below.Table(ctx, named.Database, named.Name)
		changes := []meta.Change{{Kind: meta.CreateTable, Table: table}}
		if err != nil || len(table.PartitionKeys) == 0 {
			return changes, err
		}
		partitions, _, err := c.below.Partitions(ctx, table, meta.PartitionFilter{})
		return append(changes, meta.Change{Kind: meta.PutPartitions, Table: table, Partitions: partitions}), err
	})
}

func (c *Catalog) copyFunction(ctx context.Context, named *meta.Function) error {
	if err := c.copyDatabase(ctx, named.Database); err != nil {
		return err
	}
	return c.copyOnce(ctx, functionKey(named.Database, named.Name), func() ([]meta.Change, error) {
		function, err := c.below.Function(ctx, named.Database, named.Name)
		return []meta.Change{{Kind: meta.PutFunction, Function: function}}, err
	})
}

// copyOnce makes the changes that recreate a definition, if there is one below by that name.
func (c *Catalog) copyOnce(ctx context.Context, name string, recreate func() ([]meta.Change, error)) error {
	if c.isCopied(name) {
		return nil
	}
	changes, err := recreate()
	if err == nil {
		err = c.Catalog.Apply(ctx, changes...)
	}
	if err != nil && !errors.Is(err, meta.ErrNotFound) {
		return err
	}
	c.copied.Store(name, true)
	return nil
}
