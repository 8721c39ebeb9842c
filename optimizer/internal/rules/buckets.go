package rules

import (
	"math"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/hashing"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// The most buckets of a table that are pruned, and the most combinations of keys that are hashed to do so.
const mostBuckets, mostBucketKeys = 100_000, 100_000

// PruneSamples is Hive's SamplePruner: a TABLESAMPLE on a table's bucket columns reads only the buckets that hold its rows.
//
//	FIL (hash(k) & 2147483647) % 2 = 1   =>   of four buckets, 1 and 3
//
// The FIL stays, since a file that is not known to be one bucket is still read.
func PruneSamples(g *ir.Graph) {
	pruneBuckets(g, func(scan bucketedScan, conjuncts []*expr.Expr) {
		for _, conjunct := range conjuncts {
			if remainder, divisor, isSample := scan.asSample(conjunct); isSample {
				common := greatestCommonDivisor(divisor, scan.Table.Buckets.Count)
				scan.keep(func(bucket int) bool { return bucket%common == remainder%common })
			}
		}
	})
}

// PruneBuckets is Hive's FixedBucketPruningOptimizer: if every bucket column is held to a few constants, the scan reads only
// the buckets of those.
//
//	FIL k IN (5, 9) AND x > 0   =>   of four buckets by hash(k), 1
func PruneBuckets(g *ir.Graph) {
	pruneBuckets(g, func(scan bucketedScan, conjuncts []*expr.Expr) {
		keys := scan.allowedKeys(conjuncts)
		if keys == nil {
			return
		}
		hasher := hashing.Hasher{Version: hashing.Version(scan.Table.BucketVersion())}
		holdsKey := make([]bool, scan.Table.Buckets.Count)
		for _, hash := range hasher.Hash(nil, keys.Cols, keys.Len) {
			holdsKey[int(hash&math.MaxInt32)%len(holdsKey)] = true
			if hash < 0 && hasher.Version == hashing.Version1 { // some inserts of Hive 1 took the absolute value
				holdsKey[int(-hash&math.MaxInt32)%len(holdsKey)] = true
			}
		}
		scan.keep(func(bucket int) bool { return holdsKey[bucket] })
	})
}

// pruneBuckets calls prune for each FIL that has only FILs between it and the scan of a bucketed table.
func pruneBuckets(g *ir.Graph, prune func(scan bucketedScan, conjuncts []*expr.Expr)) {
	for op := range g.BottomUp() {
		if op.Kind() != ir.FIL {
			continue
		}
		var conjuncts []*expr.Expr
		for ; op.Kind() == ir.FIL; op = op.Inputs[0] {
			conjuncts = append(conjuncts, op.Desc.(*ir.Filter).Pred.Conjuncts()...)
		}
		if scan, isBucketed := asBucketedScan(op); isBucketed {
			prune(scan, conjuncts)
		}
	}
}

// bucketedScan is a scan that reads all the bucket columns of its table.
type bucketedScan struct {
	*ir.TableScan
	keys []*expr.Expr // those columns
}

func asBucketedScan(op *ir.Op) (found bucketedScan, isBucketed bool) {
	scan, ok := op.Desc.(*ir.TableScan)
	if !ok || scan.SamplePercent != 0 || !scan.Table.HasKnownBuckets() || scan.Table.Buckets.Count > mostBuckets {
		return found, false
	}
	found.TableScan = scan
	for _, index := range scan.Table.IndexesOf(scan.Table.Buckets.Columns) {
		at := slices.IndexFunc(scan.Columns, func(column meta.ScanColumn) bool { return column.Index == index })
		keyType := scan.Table.Columns[index].Type
		if at < 0 || !hasOneHash(keyType) {
			return found, false
		}
		found.keys = append(found.keys, expr.Column(scan.Columns[at].ID, keyType))
	}
	return found, true
}

// hasOneHash reports whether equal values of a type hash alike, in every version of Hive and every time zone.
func hasOneHash(t types.Type) bool {
	return t.IsInteger() || t == types.String || t.Kind == types.KindVarchar || t == types.Date || t == types.Boolean
}

// keep narrows the buckets that are read.
func (s bucketedScan) keep(isWanted func(bucket int) bool) {
	kept := []int{}
	for bucket := range s.Table.Buckets.Count {
		_, isRead := slices.BinarySearch(s.Buckets, bucket)
		if (isRead || s.Buckets == nil) && isWanted(bucket) {
			kept = append(kept, bucket)
		}
	}
	if len(kept) < s.Table.Buckets.Count {
		s.Buckets = kept
	}
}

// asSample matches (hash(keys) & MaxInt32) % divisor = remainder, for the table's own hash.
func (s bucketedScan) asSample(conjunct *expr.Expr) (remainder, divisor int, isSample bool) {
	modulo, op, literal, isBound := conjunct.AsBound()
	if !isBound || op != expr.OpEq {
		return 0, 0, false
	}
	masked, divisor := withPositiveConstant(modulo, fn.Remainder)
	hash, mask := withPositiveConstant(masked, fn.BitAnd)
	own := fn.MurmurHash
	if s.Table.BucketVersion() == 1 {
		own = fn.Hash
	}
	isSample = mask == math.MaxInt32 && hash.Op == expr.OpCall && hash.Fn.ID == own && slices.EqualFunc(hash.Args, s.keys, expr.Equal)
	return int(literal.Value.Int()), divisor, isSample && divisor > 0
}

// withPositiveConstant takes apart an operator on an INT and a positive literal. For anything else it returns e and 0.
func withPositiveConstant(e *expr.Expr, operator fn.ID) (operand *expr.Expr, constant int) {
	if e.Op != expr.OpCall || e.Fn.ID != operator || e.Type != types.Int || e.Args[1].Op != expr.OpLiteral || e.Args[1].Value.Int() <= 0 {
		return e, 0
	}
	return e.Args[0], int(e.Args[1].Value.Int())
}

func greatestCommonDivisor(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// allowedKeys lists the values that the bucket columns can have together, or returns nil if they are not few.
func (s bucketedScan) allowedKeys(conjuncts []*expr.Expr) *vec.Batch {
	allowed := make([][]types.Value, len(s.keys))
	rows := 1
	for i, key := range s.keys {
		allowed[i] = allowedValues(expr.And(conjuncts...), key.Col)
		rows *= len(allowed[i])
		if rows == 0 || rows > mostBucketKeys {
			return nil
		}
	}
	keys := vec.NewBatch(expr.Types(s.keys))
	keys.Len = rows
	for row := range rows {
		rest := row
		for i, values := range allowed {
			keys.Cols[i].AppendValue(values[rest%len(values)])
			rest /= len(values)
		}
	}
	return keys
}

// allowedValues lists constants of which a column equals one wherever condition is TRUE, or returns nil.
func allowedValues(condition *expr.Expr, column expr.ColID) (values []types.Value) {
	switch condition.Op {
	case expr.OpAnd:
		for _, term := range condition.Args {
			if values == nil {
				values = allowedValues(term, column)
			}
		}
	case expr.OpOr:
		for _, term := range condition.Args {
			more := allowedValues(term, column)
			if more == nil {
				return nil
			}
			values = append(values, more...)
		}
	case expr.OpEq, expr.OpIn:
		values = comparedValues(condition.Args, column)
		if values == nil && condition.Op == expr.OpEq {
			values = comparedValues([]*expr.Expr{condition.Args[1], condition.Args[0]}, column)
		}
	}
	return values
}

// comparedValues returns the values of the other operands, if the first is the column and they are all literals.
func comparedValues(operands []*expr.Expr, column expr.ColID) (values []types.Value) {
	if operands[0].Op != expr.OpColumn || operands[0].Col != column {
		return nil
	}
	for _, operand := range operands[1:] {
		if operand.Op != expr.OpLiteral {
			return nil
		}
		values = append(values, operand.Value)
	}
	return values
}
