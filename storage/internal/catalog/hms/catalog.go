package hms

import (
	"cmp"
	"context"
	"errors"
	"slices"

	api "github.com/beltran/gohive/hive_metastore"

	"github.com/minihive/minihive/internal/model/meta"
)

// Databases lists the databases.
func (c *Catalog) Databases(ctx context.Context) ([]string, error) {
	names, err := read(ctx, c, func(m client) ([]string, error) { return m.GetAllDatabases(m.ctx) })
	slices.Sort(names)
	return names, err
}

// Database finds a database.
func (c *Catalog) Database(ctx context.Context, name string) (*meta.Database, error) {
	raw, err := read(ctx, c, func(m client) (*api.Database, error) { return m.database(name) })
	if err != nil {
		return nil, err
	}
	return &meta.Database{Name: raw.Name, Comment: raw.Description, Location: fromURI(raw.LocationUri), Properties: raw.Parameters}, nil
}

// Tables lists the tables and views of a database.
func (c *Catalog) Tables(ctx context.Context, database string) ([]string, error) {
	names, err := read(ctx, c, func(m client) ([]string, error) { return m.GetAllTables(m.ctx, database) })
	slices.Sort(names)
	return names, err
}

// Table finds a table or a view.
func (c *Catalog) Table(ctx context.Context, database, name string) (*meta.Table, error) {
	raw, err := read(ctx, c, func(m client) (*api.Table, error) { return m.table(&meta.Table{Database: database, Name: name}) })
	if err != nil {
		return nil, err
	}
	return decodeTable(raw)
}

// Claims lists every table's folder. Finding the partitions that lie elsewhere would take a call for each table.
func (c *Catalog) Claims(ctx context.Context) ([]meta.Claim, error) {
	return read(ctx, c, func(m client) (claims []meta.Claim, err error) {
		databases, err := m.GetAllDatabases(m.ctx)
		if err != nil {
			return nil, err
		}
		for _, database := range databases {
			names, err := m.GetAllTables(m.ctx, database)
			if err != nil {
				return nil, err
			}
			for batch := range slices.Chunk(names, batchSize) {
				tables, err := m.GetTableObjectsByName(m.ctx, database, batch)
				if err != nil {
					return nil, err
				}
				for _, raw := range tables {
					if raw.Sd != nil && raw.Sd.Location != "" {
						claims = append(claims, meta.Claim{Table: raw.DbName + "." + raw.TableName, Location: fromURI(raw.Sd.Location)})
					}
				}
			}
		}
		return claims, nil
	})
}

// Apply makes the changes one by one: the metastore has no transaction that spans calls.
func (c *Catalog) Apply(ctx context.Context, changes ...meta.Change) error {
	if len(changes) == 0 {
		return nil
	}
	return c.write(ctx, func(m client) error {
		for _, change := range changes {
			if err := m.apply(change); err != nil {
				return err
			}
		}
		return nil
	})
}

// Complete makes the changes one by one. An object that exists already, or no longer, shows that its change was made.
func (c *Catalog) Complete(ctx context.Context, changes ...meta.Change) error {
	for _, change := range changes {
		err := c.Apply(ctx, change)
		if err != nil && !errors.Is(err, meta.ErrExists) && !errors.Is(err, meta.ErrNotFound) {
			return err
		}
	}
	return nil
}

func (m client) apply(change meta.Change) error {
	if change.Database != nil {
		return about("database", change.Database.Name, m.changeDatabase(change.Kind, change.Database))
	}
	if change.Kind == meta.CreateTable {
		return m.createTable(change.Table)
	}
	raw, err := m.table(change.Table)
	if err != nil {
		return err
	}
	switch change.Kind {
	case meta.AlterTable:
		return m.alterTable(raw, change.Table, change.Altered)
	case meta.DropTable:
		return m.DropTable(m.ctx, raw.DbName, raw.TableName, keepData)
	case meta.PutPartitions:
		return m.putPartitions(raw, change.Table, change.Partitions)
	default:
		return m.dropPartitions(change.Table, change.Partitions)
	}
}

// keepData is the deleteData of every drop: files are the warehouse's to delete.
const keepData = false

func (m client) database(name string) (*api.Database, error) {
	raw, err := m.GetDatabase(m.ctx, name)
	return raw, about("database", name, err)
}

func (m client) table(table *meta.Table) (*api.Table, error) {
	raw, err := m.GetTable(m.ctx, table.Database, table.Name)
	return raw, about("table", table.FullName(), err)
}

func (m client) changeDatabase(kind meta.ChangeKind, database *meta.Database) error {
	switch kind {
	case meta.CreateDatabase:
		return m.CreateDatabase(m.ctx, &api.Database{
			Name: database.Name, Description: database.Comment, LocationUri: toURI(database.Location), Parameters: database.Properties,
		})
	case meta.DropDatabase:
		const cascade = false
		return m.DropDatabase(m.ctx, database.Name, keepData, cascade)
	}
	raw, err := m.database(database.Name)
	if err != nil {
		return err
	}
	raw.Description, raw.Parameters = database.Comment, database.Properties
	raw.LocationUri = cmp.Or(toURI(database.Location), raw.LocationUri)
	return m.AlterDatabase(m.ctx, raw.Name, raw)
}

func (m client) createTable(table *meta.Table) error {
	if _, err := m.database(table.Database); err != nil {
		return err
	}
	raw := newTable()
	encodeTable(raw, &meta.Table{}, table)
	return about("table", table.FullName(), m.CreateTable(m.ctx, raw))
}

func (m client) alterTable(raw *api.Table, old, altered *meta.Table) error {
	if old.FullName() != altered.FullName() {
		if _, err := m.table(altered); err == nil {
			return about("table", altered.FullName(), &api.AlreadyExistsException{})
		}
	}
	if err := forgetSparkSchema(raw, old, altered); err != nil {
		return err
	}
	encodeTable(raw, old, altered)
	delete(raw.Parameters, accurateKey)
	return m.AlterTableWithEnvironmentContext(m.ctx, old.Database, old.Name, raw, leaveStatistics())
}

// leaveStatistics stops the metastore from listing the files and overwriting the figures that it is given.
func leaveStatistics() *api.EnvironmentContext {
	return &api.EnvironmentContext{Properties: map[string]string{"DO_NOT_UPDATE_STATS": "true"}}
}
