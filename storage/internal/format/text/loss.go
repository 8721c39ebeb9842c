package text

import (
	"fmt"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/delimited"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/text/serde"
)

// lossGuard refuses, or warns of, values that will not read back. It serves one goroutine.
type lossGuard struct {
	table    *meta.Table
	warn     func(string)
	isStrict bool
	losses   []delimited.Loss // by column
	warned   []delimited.Loss
}

func newLossGuard(table *meta.Table, env format.Env) lossGuard {
	return lossGuard{
		table:    table,
		warn:     env.Warn,
		isStrict: conf.StrictText.Get(env.Settings) && table.Kind != meta.Path,
		losses:   make([]delimited.Loss, len(table.Columns)),
		warned:   make([]delimited.Loss, len(table.Columns)),
	}
}

var lossWordings = [...]struct {
	loss            delimited.Loss
	problem, remedy string
}{
	{delimited.HoldsSeparator, "holds a line break or a separator", `use STORED AS PARQUET or ESCAPED BY '\\'`},
	{delimited.SpeltAsNull, "is spelt as the table spells NULL", "use STORED AS PARQUET or another NULL DEFINED AS"},
	{delimited.Unreadable, "is a date outside the years 0 to 9999, or one that timestamp.formats misreads", "use STORED AS PARQUET"},
	{delimited.Altered, "is one that the SerDe cannot tell from another, such as an array of one empty string", "use STORED AS PARQUET"},
}

// checkColumns acts on the losses that are new.
func (g *lossGuard) checkColumns() error {
	for i, column := range g.table.Columns {
		fresh := g.losses[i] &^ g.warned[i]
		if fresh == 0 {
			continue
		}
		g.warned[i] |= fresh
		for _, wording := range lossWordings {
			if fresh&wording.loss == 0 {
				continue
			}
			if err := g.refuse("a value of column "+column.Name+" "+wording.problem, wording.remedy); err != nil {
				return err
			}
		}
		if fresh&delimited.NullIsEmpty != 0 && g.table.Kind != meta.Path { // that is what such a table is declared for
			g.warn(fmt.Sprintf("%s spells NULL and an empty value alike, so column %s will not tell them apart when it is read",
				g.table.FullName(), column.Name))
		}
	}
	return nil
}

// lostRow is for a problem of a whole line.
func (g *lossGuard) lostRow(line []byte, problem string) error {
	row := "a row "
	if g.isStrict { // a warning is said only once, and so quotes no row
		row = "the row " + serde.Excerpt(line) + " "
	}
	return g.refuse(row+problem, "use STORED AS PARQUET")
}

func (g *lossGuard) refuse(problem, remedy string) error {
	if g.isStrict {
		return diag.Errorf("%s, and will not read back as it is from %s", problem, g.table.FullName()).
			Hint("%s, or SET %s=false to write it all the same, as Hive does", remedy, conf.StrictText.Key)
	}
	g.warn(problem + ", and will not read back as it is; " + remedy)
	return nil
}
