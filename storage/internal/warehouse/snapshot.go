package warehouse

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/formats"
	"github.com/minihive/minihive/storage/internal/lake"
	"github.com/minihive/minihive/storage/internal/layout"
	"github.com/minihive/minihive/storage/internal/scan"
)

// snapshot implements access.Snapshot.
type snapshot struct {
	*statement
	formats *formats.Set
	lister  *layout.Lister
	lakes   *lake.Format
	blocks  format.BlockCache

	listings cache[listingKey, []meta.File]
	paths    cache[string, *pathTable]    // by the path as written
	schemas  cache[string, string]        // by location
	writeIDs cache[string, meta.WriteIDs] // by the table's full name

	writesLasting  bool         // a table that is not temporary is locked for writing
	missingFolders atomic.Int32 // how many were not found
	warned         sync.Map
	// committed is set once files are read only for their statistics. Their faults are for a query to report.
	committed atomic.Bool
}

func newSnapshot(ctx context.Context, statement *statement) *snapshot {
	s := &snapshot{statement: statement, lister: layout.NewLister(statement.files)}
	readFile := func(location string) (string, error) { return s.readSchemaFile(ctx, location) }
	s.formats = formats.NewSet(format.Env{Settings: s.settings, Warn: s.warnOnce, ReadFile: readFile})
	s.lakes = newLakes(ctx, s)
	s.catalog.complete = s.withDeclaredColumns
	return s
}

// warnOnce is for what a statement may come upon many times.
func (s *snapshot) warnOnce(warning string) {
	_, told := s.warned.LoadOrStore(warning, true)
	if !told && !s.committed.Load() {
		s.warn(warning)
	}
}

// afterCommit forgets the files that the statement has seen.
func (s *snapshot) afterCommit() {
	s.listings.clear()
	s.committed.Store(true)
}

func (s *snapshot) Catalog() meta.Reader { return snapshotCatalog{s.catalog, s} }

func (s *snapshot) Locate(path string) (string, error) {
	location, err := s.locations.Locate(s.underRoot(path))
	if err == nil && !s.warehouse.inMemory {
		_, err = s.resolve(location)
	}
	return location, err
}

func (s *snapshot) DefaultLocation(ctx context.Context, table *meta.Table) (string, error) {
	if table.Kind == meta.Temporary {
		return s.warehouse.scratchRoot().DatabaseFolder(table.Database) + "/" + table.Name, nil
	}
	database, err := s.catalog.Database(ctx, table.Database)
	if err != nil {
		return "", err
	}
	return strings.TrimRight(database.Location, "/") + "/" + table.Name, nil
}

func (s *snapshot) source() scan.Source {
	return scan.Source{Files: s.files, FormatOf: s.formatOf, Blocks: &s.blocks}
}

func (s *snapshot) Footers(ctx context.Context, table *meta.Table, files []meta.File) ([]meta.Footer, error) {
	return s.source().Summarize(ctx, table, files)
}

func (s *snapshot) Scan(ctx context.Context, spec meta.ScanSpec) (access.Scan, error) {
	return s.source().Open(ctx, spec)
}

func (s *snapshot) Expect(ctx context.Context, spec meta.ScanSpec) (forget func()) {
	return s.source().Expect(ctx, spec)
}

func (s *snapshot) StatsPlace(ctx context.Context, table *meta.Table, create bool) (meta.StatsPlace, error) {
	if s.warehouse.inMemory {
		return meta.StatsPlace{}, nil
	}
	root, err := s.resolve(table.Location)
	if err != nil {
		return meta.StatsPlace{}, err
	}
	place := meta.StatsPlace{Root: root, Dir: s.warehouse.metadataOf(table).statsDir(root), Settings: formats.ReadSettings(table, s.settings)}
	if declarer := s.declarerOf(table); declarer != nil {
		place.Settings["schema"], err = declarer.SchemaText(table)
		if err != nil {
			return meta.StatsPlace{}, err
		}
	}
	place.Catalog, err = s.catalog.statsCatalog(table)
	if create && err == nil {
		err = s.checkMayChange(table)
	}
	if create && err == nil {
		err = s.makeMetadata(ctx, table)
	}
	return place, err
}
