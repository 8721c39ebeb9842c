package generate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// sampleRows is how much is read of a table that has rows, for the others to match.
const sampleRows = 1000

// input is a table that the script reads, and has not written before.
type input struct {
	table    *meta.Table
	database *meta.Database
	columns  []column
	// isEmpty is set if the table is to be filled. Otherwise reason says why not, and rows holds some of its own.
	isEmpty bool
	reason  string
	rows    [][]types.Value
}

func newInput(ctx context.Context, s *engine.Session, table *meta.Table) (*input, error) {
	source := &input{table: table, reason: reasonToLeave(ctx, s, table)}
	source.isEmpty = source.reason == ""
	for i, c := range table.AllColumns() {
		id := table.FullName() + "." + c.Name
		source.columns = append(source.columns, column{id: id, Name: c.Name, Type: c.Type, NotNull: c.NotNull, isPartitionKey: i >= len(table.Columns)})
	}
	if !source.isEmpty {
		return source, source.sample(ctx, s)
	}
	return source, s.Inspect(ctx, func(snapshot access.Snapshot) (err error) {
		source.database, err = snapshot.Catalog().Database(ctx, table.Database)
		return err
	})
}

// reasonToLeave is empty only for a lasting local table without a single file.
func reasonToLeave(ctx context.Context, s *engine.Session, table *meta.Table) string {
	if table.Kind == meta.Path || table.Kind == meta.Temporary {
		return "it is not a table of the warehouse"
	}
	err := s.Inspect(ctx, func(snapshot access.Snapshot) error {
		place, err := snapshot.StatsPlace(ctx, table, false)
		if err != nil {
			return err
		}
		partitions, _, err := snapshot.Catalog().Partitions(ctx, table, meta.PartitionFilter{})
		if err != nil {
			return err
		}
		isElsewhere := func(p *meta.Partition) bool {
			return vfs.Scheme(p.Location) != "" && !vfs.Within(p.Location, table.Location)
		}
		if vfs.Scheme(place.Root) != "" || slices.ContainsFunc(partitions, isElsewhere) {
			return errors.New("it is not on this machine")
		}
		whole := *table // with the files that belong to no partition
		whole.PartitionKeys = nil
		for _, listed := range []*meta.Table{table, &whole} {
			listing, err := snapshot.Files(ctx, listed, meta.PartitionFilter{})
			if err != nil {
				return err
			}
			if len(listing.Files) > 0 {
				return errors.New("it has files")
			}
		}
		return nil
	})
	if err != nil {
		return err.Error()
	}
	return ""
}

func quotedName(table *meta.Table) string {
	if table.Kind == meta.Path {
		return table.FullName()
	}
	return engine.QuoteName(table.Database) + "." + engine.QuoteName(table.Name)
}

// lenient returns a session in which no strict mode stands in the way of our own statements.
func lenient(s *engine.Session) *engine.Session {
	fork := s.Fork()
	fork.Warn = func(diag.Warning) {}
	for _, key := range []string{
		conf.MapredMode.Key, conf.StrictPartitionFilter.Key, conf.QuotedIdentifiers.Key,
		conf.DynamicPartitions.Key, conf.DynamicPartitionMode.Key, conf.MaxDynamicPartitions.Key,
	} {
		fork.Settings.Reset(key)
	}
	return fork
}

func (in *input) sample(ctx context.Context, s *engine.Session) error {
	result, err := lenient(s).Execute(ctx, engine.Text(fmt.Sprintf("SELECT * FROM %s LIMIT %d", quotedName(in.table), sampleRows)))
	if err != nil {
		return withoutPlace(err)
	}
	return result.Drain(func(batch *vec.Batch) error {
		batch = batch.Clone()
		for i := range batch.Len {
			var row []types.Value
			for _, cells := range batch.Cols {
				row = append(row, cells.Value(i))
			}
			in.rows = append(in.rows, row)
		}
		return nil
	})
}

// withoutPlace drops a position that lies in a statement of our own.
func withoutPlace(err error) error {
	if err != nil && !errors.Is(err, context.Canceled) {
		_, message := diag.Split(err)
		return errors.New(message)
	}
	return err
}

func (in *input) literals(row []types.Value) (cells []*expr.Expr) {
	for i, value := range row {
		cells = append(cells, expr.Literal(in.columns[i].Type, value))
	}
	return cells
}

// insert adds rows, by putting them in the place of the query of an INSERT.
func (in *input) insert(ctx context.Context, s *engine.Session, rows [][]types.Value) error {
	tree, err := engine.Text(fmt.Sprintf("INSERT INTO %s SELECT * FROM %[1]s", quotedName(in.table))).Tree()
	if err != nil {
		return err
	}
	bound, err := lenient(s).Prepare(ctx, tree)
	if err != nil {
		return err
	}
	g, given := bound.Graph, &ir.Values{}
	sink := g.Sinks[0].Desc.(*ir.FileSink)
	for i, c := range in.columns {
		given.Columns = append(given.Columns, g.NewColumn(ir.Column{Name: c.Name, Type: c.Type}))
		sink.Exprs[i] = g.Ref(given.Columns[i])
	}
	for _, row := range rows {
		given.Rows = append(given.Rows, in.literals(row))
	}
	g.Sinks[0].Inputs[0] = g.NewOp(given)
	return drain(bound.Run(ctx))
}

// create gives the warehouse the table if only the script has created it, and returns the one that it then has.
func (in *input) create(ctx context.Context, s *engine.Session) (*meta.Table, error) {
	table, err := s.FindTable(ctx, in.table.Database, in.table.Name)
	if !errors.Is(err, meta.ErrNotFound) {
		return table, err
	}
	err = s.Change(ctx, meta.Change{Kind: meta.CreateDatabase, Database: in.database})
	if err != nil && !errors.Is(err, meta.ErrExists) {
		return nil, err
	}
	return in.table, s.Change(ctx, meta.Change{Kind: meta.CreateTable, Table: in.table})
}
