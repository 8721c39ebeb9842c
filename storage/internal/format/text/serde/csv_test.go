package serde

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/data/delimited"
)

func randomCSVLine(random *rand.Rand) string {
	pieces := []string{"a", "bc", "北", " ", ",", `""`, `\"`, `\\`, `\`, `"`}
	fields := make([]string, 1+random.IntN(5))
	for i := range fields {
		allowed := pieces[:[]int{4, 4, 8, len(pieces)}[random.IntN(4)]]
		for range random.IntN(4) {
			fields[i] += allowed[random.IntN(len(allowed))]
		}
		if random.IntN(2) == 0 {
			fields[i] = `"` + fields[i] + `"`
		}
	}
	return strings.Join(fields, ",")
}

// The splitter steps between special bytes, where Fields looks at every byte.
func TestSplitterAgreesWithFields(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, dialect := range []Dialect{StandardCSV(','), {separator: []byte(","), quote: '"', escape: '\\'}} {
		splitter := csvSplitter{Dialect: dialect, report: func(Fault) {}}
		for range 10_000 {
			var lines delimited.Lines
			texts := []string{randomCSVLine(random), randomCSVLine(random), randomCSVLine(random)}
			texts = slices.DeleteFunc(texts, func(text string) bool { return text == "" })
			for _, text := range append(texts, "last") {
				lines.Add([]byte(text))
			}
			splitter.split(lines)
			for line, text := range texts {
				var got, want []string
				for _, field := range dialect.Fields([]byte(text)) {
					want = append(want, string(field))
				}
				for index := range splitter.fieldsOf(int32(line)) {
					splitter.findCells(nil, index, []int32{int32(line)}) // which takes out the escapes
					got = append(got, string(splitter.fieldsOf(int32(line))[index].In(lines.Text)))
				}
				if !slices.Equal(got, want) {
					t.Fatalf("%s with the escape %c: got %q, want %q", text, dialect.escape, got, want)
				}
			}
		}
	}
}
