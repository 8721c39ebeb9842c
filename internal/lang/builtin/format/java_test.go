package format

import (
	"flag"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/internal/fntest"
	"github.com/minihive/minihive/internal/lang/builtin/internal/javatest"
	"github.com/minihive/minihive/internal/lang/fn"
)

var rounds = flag.Int("rounds", 2000, "how many random patterns of each kind to compare with Java")

type generator struct{ *rand.Rand }

// pick joins one choice from each list of alternatives, which | separates.
func (g generator) pick(lists ...string) string {
	var picked strings.Builder
	for _, list := range lists {
		alternatives := strings.Split(list, "|")
		picked.WriteString(alternatives[g.IntN(len(alternatives))])
	}
	return picked.String()
}

func (g generator) value(typeName string) string {
	switch typeName {
	case "tinyint":
		return strconv.Itoa(g.IntN(256) - 128)
	case "int":
		return strconv.Itoa(int(int32(g.Uint32())) >> g.IntN(32))
	case "bigint":
		return strconv.FormatInt(int64(g.Uint64())>>g.IntN(64), 10)
	case "boolean":
		return g.pick("true|false")
	case "double":
		if g.IntN(20) == 0 {
			return g.pick("NaN|Infinity|-Infinity|0.0|-0.0")
		}
		return g.pick("||-") + strconv.Itoa(g.IntN(1<<g.IntN(30))) + g.pick("|5|99|125", "e-12|e-6|e-3|e-2|e-1|e0|e1")
	default:
		return g.pick("|a|Pear|straße|日本語")
	}
}

// printfQuestion has only the flags that Java allows with the conversion. We ignore the others, where Java fails.
func (g generator) printfQuestion() []string {
	var typeName, conversion string
	switch g.IntN(7) {
	case 0:
		typeName = g.pick("tinyint|int|bigint")
		conversion = g.pick("|+| ", "|,", "|(", "|12|012|-12", "d")
	case 1:
		typeName = g.pick("tinyint|int|bigint")
		conversion = g.pick("|#", "|12|012|-12", "o|x|X")
	case 2:
		typeName = "double"
		conversion = g.pick("|+| ", "|,", "|(", "|18|018|-18", "|.0|.1|.2|.10", "f|g|G")
	case 3:
		typeName = "double"
		conversion = g.pick("|+| ", "|#", "|(", "|18|018|-18", "|.0|.1|.2|.10", "f|e|E")
	case 4:
		typeName = "double"
		conversion = g.pick("|+| ", "|25|-25", "|.0|.1|.3|.15", "a|A")
	case 5:
		value := strconv.FormatInt(g.Int64N(4e12), 10)
		return []string{"printf", "%" + g.pick("|12|-12", "t|T") + string(timeParts[g.IntN(len(timeParts))]), "bigint", value}
	default:
		typeName = g.pick("int|bigint|double|boolean|string")
		conversion = g.pick("|8|-8", "|.2", "s|S|b|B|h|H")
	}
	return []string{"printf", "<%" + conversion + ">", typeName, g.value(typeName)}
}

func (g generator) numberQuestion() []string {
	pattern := g.pick(
		"||$|'#'|+ ", "#|0|00|#,###|#,##0|##0|#,##,##0|###", "|.|.0|.00|.#|.0##|.########", "|||E0|E00", "|||%|‰| kg",
		"|||;(#)|;-#|;#-")
	typeName := g.pick("int|bigint|double|double")
	value := g.value(typeName)
	if value == "NaN" {
		value = "1" // we write NaN as Java 8 does
	}
	return []string{"format_number", pattern, typeName, value}
}

func TestFormatsAgreeWithJava(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 2))}
	var questions [][]string
	for range *rounds {
		questions = append(questions, g.printfQuestion(), g.numberQuestion())
	}
	family := Functions()
	typesByName := map[string]types.Type{}
	for _, t := range []types.Type{types.TinyInt, types.Int, types.BigInt, types.Double, types.Boolean, types.String} {
		typesByName[t.String()] = t
	}
	javatest.Compare(t, "testdata/Oracle.java", questions, func(question []string) string {
		name, pattern, valueType, text := question[0], question[1], typesByName[question[2]], question[3]
		value := fn.CastValue(types.StringValue(text), types.String, valueType)
		args := []*vec.Vector{fntest.Text(pattern, 1), vec.Of(valueType, value)}
		if name == "format_number" {
			slices.Reverse(args)
		}
		return answer(t, fntest.Find(family, name), args)
	})
}

func answer(t *testing.T, function *fn.Function, args []*vec.Vector) string {
	bound, err := function.Scalar(fntest.Call(function, args...))
	if err != nil {
		return javatest.Failed
	}
	out := vec.New(bound.Result)
	out.Reset(1)
	if err := bound.NewKernel().Eval(t.Context(), args, out); err != nil {
		return javatest.Failed
	}
	return out.Value(0).Str
}
