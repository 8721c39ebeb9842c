package suite

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/minihive/minihive/bench/internal/lab"
)

func loadTPCH(ctx context.Context, l *lab.Lab, layout Layout) (lab.Workload, error) {
	return loadTPC(ctx, l, "tpch", layout)
}

func loadTPCDS(ctx context.Context, l *lab.Lab, layout Layout) (lab.Workload, error) {
	w, err := loadTPC(ctx, l, "tpcds", layout)
	for i, q := range w.Queries {
		if q.Name == "q78" { // it rounds exact halves, such as 23/40, which DuckDB's doubles would take down
			w.Queries[i].DuckDB = strings.Replace(q.Hive, "round(", "round(1e-9 + ", 1)
		}
	}
	return w, err
}

// loadTPC takes the data and the queries from DuckDB.
func loadTPC(ctx context.Context, l *lab.Lab, name string, layout Layout) (lab.Workload, error) {
	duckDB, err := l.DuckDB(ctx)
	if err != nil {
		return lab.Workload{}, err
	}
	dir, err := l.Cached(ctx, name+"-"+layout.String(), func(into string) error {
		_, err := lab.Output(ctx, duckDB, "generate",
			"-scale", fmt.Sprint(layout.Scale),
			"-codec", layout.Codec,
			"-row-group", fmt.Sprint(layout.RowGroup),
			"-parquet-version", fmt.Sprint(layout.Version),
			name, into)
		return err
	})
	if err != nil {
		return lab.Workload{}, err
	}
	return readWorkload(filepath.Join(dir, "queries"), dir)
}
