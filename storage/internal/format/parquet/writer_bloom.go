package parquet

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go/bloom"
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/base/diag"
)

// The properties that ask for Bloom filters. The last two may be followed by # and a column.
const (
	bloomColumnsKey = "parquet.bloom.filter.columns"
	bloomEnabledKey = "parquet.bloom.filter.enabled"
	bloomRateKey    = "parquet.bloom.filter.fpp"
)

const (
	defaultFalsePositives = "0.01"
	maxBloomSize          = 1 << 20
)

// chooseBloomFilters sets the leaves' falsePositives. A name stands for a leaf, or for all those within a column or a member.
func (l *layout) chooseBloomFilters() error {
	named := l.bloomSettings(bloomEnabledKey)
	for name := range strings.SplitSeq(l.settings[bloomColumnsKey], ",") {
		name = normalName(name)
		if name != "" && named[name] == "" {
			named[name] = "true"
		}
	}
	rates := l.bloomSettings(bloomRateKey)
	for i := range l.leaves {
		leaf := &l.leaves[i]
		if !strings.EqualFold(leaf.nearest(named), "true") || leaf.physical == spec.Boolean {
			continue
		}
		text := cmp.Or(leaf.nearest(rates), defaultFalsePositives)
		rate, err := strconv.ParseFloat(text, 64)
		isShare := err == nil && rate > 0 && rate < 1
		if !isShare {
			return diag.Errorf("%s cannot be %s", bloomRateKey, text).Hint("use a number between 0 and 1, such as 0.01")
		}
		leaf.falsePositives = rate
	}
	l.warnOfUnknownColumns(named)
	return nil
}

func normalName(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// bloomSettings returns the values of a key by the column that follows it. The key's own is under the empty name.
func (l *layout) bloomSettings(key string) map[string]string {
	values := map[string]string{}
	for setKey, value := range l.settings {
		if base, column, _ := strings.Cut(setKey, "#"); base == key {
			values[normalName(column)] = strings.TrimSpace(value)
		}
	}
	return values
}

// nearest returns the value for p, or else for the nearest node above it that has one.
func (p place) nearest(values map[string]string) string {
	for depth := len(p.path); depth >= 0 && len(values) > 0; depth-- {
		if value, found := values[normalName(strings.Join(p.path[:depth], "."))]; found {
			return value
		}
	}
	return ""
}

func (l *layout) warnOfUnknownColumns(named map[string]string) {
	for name := range named {
		isWithin := func(leaf leafLayout) bool { return strings.HasPrefix(normalName(leaf.name())+".", name+".") }
		if name != "" && !slices.ContainsFunc(l.leaves, isWithin) {
			l.warn("a Bloom filter is asked for on " + name + ", but the table's files have no such column")
		}
	}
}

// addHashes notes values for the chunk's Bloom filter, if it has one.
func (c *chunkWriter) addHashes(values *plain) {
	if c.leaf.falsePositives == 0 {
		return
	}
	for i := range values.count {
		c.hashes = append(c.hashes, bloom.XXH64{}.Sum64(values.at(i)))
	}
}

// bloomFilter returns the chunk's, with its header, or nil.
func (c *chunkWriter) bloomFilter() ([]byte, error) {
	if c.leaf.falsePositives == 0 {
		return nil, nil
	}
	blocks := make([]byte, bloomSize(len(c.hashes), c.leaf.falsePositives))
	bloom.MakeSplitBlockFilter(blocks).InsertBulk(c.hashes)
	header, err := marshal(&spec.BloomFilterHeader{
		NumBytes:    int32(len(blocks)),
		Algorithm:   spec.BloomFilterAlgorithm{Value: &spec.SplitBlockAlgorithm{}},
		Hash:        spec.BloomFilterHash{Value: &spec.XxHash{}},
		Compression: spec.BloomFilterCompression{Value: &spec.BloomFilterUncompressed{}},
	})
	return append(header, blocks...), err
}

// bloomSize is a power of two, as Arrow's reader requires. Each value sets one bit in each of the eight words of a block.
func bloomSize(values int, falsePositives float64) int {
	const wordsInBlock = 8
	bytes := float64(values) / -math.Log(1-math.Pow(falsePositives, 1.0/wordsInBlock))
	size := uint(min(max(bytes, bloom.BlockSize), maxBloomSize))
	return 1 << bits.Len(size-1)
}
