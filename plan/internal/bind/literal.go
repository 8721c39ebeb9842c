package bind

import (
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/charset"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/builtin"
	"github.com/minihive/minihive/internal/lang/expr"
)

var integerTypes = map[ast.Kind]types.Type{
	ast.TinyIntLiteral: types.TinyInt, ast.SmallIntLiteral: types.SmallInt, ast.BigIntLiteral: types.BigInt,
}

// textTypes gives the type of each literal whose text is read as a cast from a string would read it.
var textTypes = map[ast.Kind]types.Type{
	ast.DoubleLiteral: types.Double, ast.FloatLiteral: types.Float,
	ast.DateLiteral: types.Date, ast.TimestampLiteral: types.Timestamp,
}

func (b *binder) literal(n *ast.Node) *expr.Expr {
	switch n.Kind {
	case ast.Null:
		return expr.Null(types.Void)
	case ast.BooleanLiteral:
		return expr.Literal(types.Boolean, types.BoolValue(n.Text == "true"))
	case ast.StringLiteral:
		return expr.Literal(types.String, types.StringValue(n.Text))
	case ast.CharsetLiteral:
		return b.charsetLiteral(n)
	case ast.IntLiteral:
		if value, err := strconv.ParseInt(n.Text, 10, 64); err == nil {
			return integer(value)
		}
		return b.number(n)
	case ast.TinyIntLiteral, ast.SmallIntLiteral, ast.BigIntLiteral:
		return b.sizedInteger(n, "")
	case ast.NumberLiteral, ast.DecimalLiteral:
		return b.number(n)
	case ast.DoubleLiteral, ast.FloatLiteral, ast.DateLiteral, ast.TimestampLiteral:
		return b.parse(textTypes[n.Kind], n.Text, n)
	case ast.Parameter:
		if number, _ := strconv.Atoi(n.Text); number < len(b.session.Params) {
			return b.session.Params[number]
		}
		return b.fail(diag.At(n.Pos, "no value was given for this ? parameter"))
	case ast.TimestampLocalTZLiteral:
		return b.parse(b.inSessionZone(types.Instant), n.Text, n)
	case ast.Default:
		return b.fail(diag.At(n.Pos, "DEFAULT can only be used in INSERT … VALUES, in a row with a value for each column"))
	default:
		return b.fail(diag.At(n.Pos, "a single value is needed here"))
	}
}

// charsetLiteral decodes the bytes of _UTF-8 0xC3A9 or _ISO-8859-1 'text'.
func (b *binder) charsetLiteral(n *ast.Node) *expr.Expr {
	codec, err := charset.NewCodec(n.Text)
	if err != nil {
		return b.fail(diag.At(n.Pos, "_%s stands before a string, but is no character set", n.Text).
			Hint("an operator or a comma is missing, or an alias is in quotes and not backticks"))
	}
	text, err := codec.AppendDecoded(nil, []byte(n.Child(0).Text))
	b.ok(err, n)
	return expr.Literal(types.String, types.StringValue(string(text)))
}

// integer is an INT literal, or a BIGINT if it must be.
func integer(value int64) *expr.Expr {
	if value == int64(int32(value)) {
		return expr.Literal(types.Int, types.IntValue(value))
	}
	return expr.Literal(types.BigInt, types.IntValue(value))
}

func (b *binder) sizedInteger(n *ast.Node, sign string) *expr.Expr {
	return b.parse(integerTypes[n.Kind], sign+n.Text, n)
}

func (b *binder) parse(t types.Type, text string, at *ast.Node) *expr.Expr {
	value, ok := types.ParseText(t, []byte(text))
	if !ok {
		return b.fail(diag.At(at.Pos, "%q is not a valid %s", text, t))
	}
	return expr.Literal(t, value)
}

// number is a DECIMAL with just the digits that its value needs. With too many whole digits it is a DOUBLE, or NULL if it
// is marked BD.
func (b *binder) number(n *ast.Node) *expr.Expr {
	mantissa, power, _ := strings.Cut(strings.ToLower(n.Text), "e")
	exponent, _ := strconv.ParseInt(power, 10, 16)
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	significant := strings.TrimRight(digits, "0")
	if significant == "" {
		return expr.Literal(types.Decimal(1, 0), types.IntValue(0))
	}
	scale := len(fraction) - int(exponent) - (len(digits) - len(significant))
	wholeDigits := max(len(significant)-scale, 0)
	switch {
	case wholeDigits <= types.MaxPrecision:
		scale = min(max(scale, 0), types.MaxPrecision-wholeDigits)
		return b.parse(types.Decimal(wholeDigits+scale, scale), n.Text, n)
	case n.Is(ast.DecimalLiteral):
		return expr.Null(types.Decimal(1, 0))
	default:
		return b.parse(types.Double, n.Text, n)
	}
}

// interval binds INTERVAL amount unit.
func (b *binder) interval(n *ast.Node, amount *expr.Expr) *expr.Expr {
	var value *expr.Expr
	switch n.Text {
	case "year to month":
		value = b.convert(amount, types.YearMonth, n)
	case "day to second":
		value = b.convert(amount, types.DayTime, n)
	default:
		value = b.applyFunction(builtin.Interval, n, amount, expr.Literal(types.String, types.StringValue(n.Text)))
	}
	if value.IsNull() && !isVariable(amount) && !amount.IsNull() {
		return b.fail(diag.At(n.Pos, "%q is not an interval of %s", types.Text(amount.Type, amount.Value), n.Text))
	}
	return value
}
