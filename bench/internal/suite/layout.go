package suite

import "fmt"

// Layout is the size and Parquet dialect of generated data.
type Layout struct {
	Scale    float64
	Codec    string
	RowGroup int
	Version  int
}

// AtScale returns DuckDB's default layout.
func AtScale(scale float64) Layout {
	return Layout{Scale: scale, Codec: "snappy", RowGroup: 122880, Version: 1}
}

func (l Layout) String() string {
	if l == AtScale(l.Scale) {
		return fmt.Sprint(l.Scale)
	}
	return fmt.Sprintf("%v-%s-%d-v%d", l.Scale, l.Codec, l.RowGroup, l.Version)
}

// copyOptions spells the layout for DuckDB's COPY.
func (l Layout) copyOptions() string {
	return fmt.Sprintf("FORMAT parquet, COMPRESSION %s, ROW_GROUP_SIZE %d, PARQUET_VERSION V%d", l.Codec, l.RowGroup, l.Version)
}
