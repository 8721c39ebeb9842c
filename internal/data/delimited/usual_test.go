package delimited

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Whatever ParseUsual takes, ParseScalar must read alike. The cells are well-formed ones with a few bytes changed.
func TestUsualCellsAreReadAsAnyOther(t *testing.T) {
	const alphabet = "0000112345678999-+.: /e"
	seeds := []string{
		"0", "-7", "127", "32767", "-2147483648", "9999999999999999", "12.50", "-0.001", "12345678.901234",
		"true", "2024-02-29", "1999-12-31 23:59:59", "0001-01-01 00:00:00.123456789",
	}
	random := rand.New(rand.NewPCG(1, 1))
	var cells Lines
	for range 50_000 {
		cell := []byte(seeds[random.IntN(len(seeds))])
		for range random.IntN(3) {
			cell[random.IntN(len(cell))] = alphabet[random.IntN(len(alphabet))]
		}
		cells.Add(cell[:len(cell)-random.IntN(5)/4])
	}
	for _, of := range []types.Type{
		types.TinyInt, types.Int, types.BigInt, types.Decimal(5, 2), types.Decimal(18, 6), types.Double,
		types.Boolean, types.Date, types.Timestamp, types.String,
	} {
		quick, plain := vec.New(of), vec.New(of)
		quick.Reset(len(cells.Spans))
		plain.Reset(len(cells.Spans))
		unusual := ParseUsual(nil, quick, cells.Text, cells.Spans)
		if len(unusual) == len(cells.Spans) {
			t.Errorf("no %s is usual", of)
		}
		for row := range cells.Spans {
			if _, isLeft := slices.BinarySearch(unusual, int32(row)); isLeft {
				continue
			}
			ParseScalar(plain, row, cells.At(row), nil)
			if got, want := types.Text(of, quick.Value(row)), types.Text(of, plain.Value(row)); got != want {
				t.Fatalf("%q as %s: got %s, want %s", cells.At(row), of, got, want)
			}
		}
	}
}
