package orc

import (
	"sync"

	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/message"
)

// tableScan implements format.Scan.
type tableScan struct {
	format  *Format
	request *format.Request
	options *readOptions
	// changes has a func() (*changeSet, error) for each *meta.ACIDFolder that has been met.
	changes sync.Map
}

// NewScan starts a scan whose cursors are format.Indexed and format.Numbered.
func (f *Format) NewScan(request *format.Request) (format.Scan, error) {
	return &tableScan{format: f, request: request, options: newReadOptions(f.env, request.Table)}, nil
}

func (s *tableScan) Close() {
	for _, load := range s.changes.Range {
		if changes, err := load.(func() (*changeSet, error))(); err == nil {
			changes.memory.Release()
		}
	}
}

// Split makes a split of each stripe.
func (s *tableScan) Split(data *format.File) ([]format.Split, error) {
	file, err := s.format.open(data)
	if err != nil {
		return nil, err
	}
	s.request.Counts.Bytes.Read.Add(file.uncounted.Swap(0))
	splits, err := s.split(file, data)
	if err != nil {
		return nil, nameFile(data.Path, err)
	}
	return splits, nil
}

func (s *tableScan) split(file *file, data *format.File) ([]format.Split, error) {
	bindings, err := s.options.bindRequest(file, s.request)
	if err != nil {
		return nil, err
	}
	zones, err := s.stripeZones(file, data, bindings[:s.request.Filtered])
	if err != nil {
		return nil, err
	}
	var splits []format.Split
	for i, stripe := range file.Stripes {
		if stripe.Rows == 0 {
			continue
		}
		index := &format.Index{
			Zones:     zones[i],
			Bytes:     stripe.Size(),
			Pages:     file.groupCount(stripe.Rows) * int64(len(bindings)),
			Divisible: file.RowGroupSize > 0 && stripe.IndexSize > 0,
		}
		split := format.Split{Group: i, To: stripe.Rows, Index: index}
		if data.IsRemote() && len(bindings) > 0 {
			split.Extents = s.extentsOf(stripe)
		}
		splits = append(splits, split)
	}
	return splits, nil
}

// groupCount is how many row groups some rows take from the start of a stripe.
func (f *file) groupCount(rows int64) int64 {
	if f.RowGroupSize == 0 {
		return min(rows, 1)
	}
	return (rows + f.RowGroupSize - 1) / f.RowGroupSize
}

// stripeZones describes some columns in each stripe. Where a stripe has no statistics, those of the whole file serve.
func (s *tableScan) stripeZones(file *file, data *format.File, columns []*binding) ([][]format.Zone, error) {
	var ofStripes [][]byte
	if len(columns) > 0 && len(file.Stripes) > 1 {
		var err error
		ofStripes, err = file.readStripeStatistics(data, s.request.Counts)
		if err != nil {
			return nil, err
		}
	}
	bounders := make([]*bounder, len(columns))
	for i, column := range columns {
		bounders[i] = newBounder(file, column, s.options)
	}
	ofFile := zonesOf(bounders, file.Statistics, file.Rows)
	zones := make([][]format.Zone, len(file.Stripes))
	for i, stripe := range file.Stripes {
		if ofStripes == nil {
			zones[i] = ofFile
			continue
		}
		statistics, err := message.DecodeList(ofStripes[i])
		if err != nil {
			return nil, err
		}
		zones[i] = zonesOf(bounders, statistics, stripe.Rows)
	}
	return zones, nil
}

// zonesOf describes the columns of some bounders by a list that has the statistics of all columns.
func zonesOf(bounders []*bounder, statistics [][]byte, rows int64) []format.Zone {
	zones := make([]format.Zone, len(bounders))
	for i, b := range bounders {
		if b.stored == nil {
			zones[i] = format.Zone{OnlyNulls: true}
		} else {
			zones[i] = b.zone(statisticsOf(statistics, b.stored), rows, ofManyGroups)
		}
	}
	return zones
}
