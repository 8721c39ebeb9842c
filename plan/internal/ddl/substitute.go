package ddl

import (
	"cmp"
	"context"
	"errors"
	"io/fs"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
)

// admitTable is admitFormat for CREATE TABLE. A script may declare a table with a Java class that minihive lacks, and go on.
// Only reading or writing that table fails.
func admitTable(ctx context.Context, env *access.Env, create *ast.Node, table *meta.Table) error {
	lacking := table.Unsupported()
	lacksFormat := table.Traits().Name == ""
	clause := cmp.Or(create.Find(ast.StorageHandler), create.Find(ast.Serde), create.Find(ast.FileFormat).Child(0))
	if lacking == "" || clause == nil {
		return admitFormat(env, create, &table.Storage, table.OwnsFiles())
	}
	if conf.SubstituteFormat.Get(env.Settings) && (table.OwnsFiles() || !holdsOtherFiles(ctx, env, table.Location)) {
		warn(env, clause, "%s is a local Parquet table, since minihive does not have %s", table.FullName(), lacking)
		table.Storage = meta.Storage{Location: table.Location, Format: meta.Parquet}
		return nil
	}
	// A metastore would keep a definition that Hive cannot use either.
	if create.Has(ast.As) || lacksFormat && (env.Settings.Metastore() != "" || table.Kind == meta.Temporary) {
		return admitFormat(env, create, &table.Storage, table.OwnsFiles())
	}
	if lacksFormat {
		table.Kind = meta.External // so that it can be dropped
	}
	warn(env, clause, "%s can be neither read nor written, since minihive does not have %s; with %s=true, a table without files "+
		"becomes a local one", table.FullName(), lacking, conf.SubstituteFormat.Key)
	return nil
}

// holdsOtherFiles reports whether a location has data files that are not Parquet, among which none must be written.
func holdsOtherFiles(ctx context.Context, env *access.Env, location string) bool {
	probe := &meta.Table{Kind: meta.Path, Storage: meta.Storage{Location: location, Format: meta.Parquet}}
	listing, err := env.Snapshot.Files(ctx, probe, meta.PartitionFilter{})
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	_, err = env.Snapshot.Footers(ctx, probe, listing.Files[:min(1, len(listing.Files))])
	return err != nil
}
