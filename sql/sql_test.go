package sql

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/base/seal"
	"github.com/minihive/minihive/internal/lang/ast"
)

func tree(t *testing.T, text string) *ast.Node {
	t.Helper()
	statement, err := Parse(text)
	if err != nil {
		t.Fatalf("%.200s: %v", text, err)
	}
	return seal.Open(statement)
}

var noise = regexp.MustCompile(
	`\(TOK_(?:TABLE_OR_COL|TABNAME) (\w+)\)| \(TOK_DESTINATION \(TOK_DIR TOK_TMP_FILE\)\)|TOK_FUNCTION |TOK_`)

// brief leaves out of a printed tree what nearly every tree has.
func brief(n *ast.Node) string { return noise.ReplaceAllString(n.String(), "$1") }

func TestTreeIsHives(t *testing.T) {
	const (
		start = "select t1.*, t2.* from tmp.test1 t1 left join tmp.test2 t2 on t1.id=t2.id "
		join  = "(TOK_QUERY (TOK_FROM (TOK_LEFTOUTERJOIN (TOK_TABREF (TOK_TABNAME tmp test1) t1) " +
			"(TOK_TABREF (TOK_TABNAME tmp test2) t2) "
		key   = "(= (. (TOK_TABLE_OR_COL t1) id) (. (TOK_TABLE_OR_COL t2) id))"
		pear  = "(= (. (TOK_TABLE_OR_COL t1) openid) 'pear')"
		apple = "(= (. (TOK_TABLE_OR_COL t2) openid) 'apple')"
		body  = ")) (TOK_INSERT (TOK_DESTINATION (TOK_DIR TOK_TMP_FILE)) " +
			"(TOK_SELECT (TOK_SELEXPR (TOK_ALLCOLREF (TOK_TABNAME t1))) (TOK_SELEXPR (TOK_ALLCOLREF (TOK_TABNAME t2))))"
	)
	for text, want := range map[string]string{
		start + "where t1.openid='pear' and t2.openid='apple'": join + key + body + " (TOK_WHERE (and " + pear + " " + apple + "))))",
		start + "and t1.openid='pear' and t2.openid='apple'":   join + "(and (and " + key + " " + pear + ") " + apple + ")" + body + "))",
	} {
		if got := tree(t, text).String(); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestIndentedTreeNestsPairs(t *testing.T) {
	got := tree(t, "select 1 or 2 or 3").Child(0).Child(1).Child(0).Child(0).Indented()
	if want := "or\n   or\n      1\n      2\n   3\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestExpressions(t *testing.T) {
	for _, test := range [][2]string{
		{"1 + 2 * 3 - -a", "(- (+ 1 (* 2 3)) (- a))"},
		{"a | b & c || d || e + f div g ^ h", "(| a (& b (concat c d (+ e (div f (^ g h))))))"},
		{"not a == b and ! c or d != e", "(or (and (not (= a b)) (not c)) (<> d e))"},
		{"a < b = c in (1, 2)", "(= (< a b) (in c 1 2))"},
		{"a + b is not null", "(isnotnull (+ a b))"},
		{"a is null = b is unknown", "(= (isnull a) (isnull b))"},
		{"a not between 1 and 2 and b is distinct from c", "(and (not (between a 1 2)) (not (<=> b c)))"},
		{"a not like any ('x', 'y')", "(not (or (like a 'x') (like a 'y')))"},
		{"a regexp 'x' or a like 'y' escape '#'", "(or (rlike a 'x') (like a 'y' '#'))"},
		{"case a when 1 then 2 end + case when b then 1 else 2 end", "(+ (case a 1 2) (when b 1 2))"},
		{"(a, b) in ((1, 2))", "(in (struct a b) (struct 1 2))"},
		{"t.order[0].`x``y`", "(. ([ (. t order) 0) x`y)"},
		{"f(1y, 1S, 1L, 1.5, .5, 1.5bd, 1e3, 1D, 2020_t)", "(f 1Y 1S 1L 1.5 0.5 1.5BD 1e3D 1D 2020_t)"},
		{`'a\tb' "c\"" '\101\u4e2d\ud83d\ude00\%\q\\'`, `'a\tbc"A中😀\\%q\\'`},
		{"date '2024-02-29' + interval '1-2' year to month - 3 days",
			"(- (+ DATELITERAL['2024-02-29'] (INTERVAL['year to month'] '1-2')) (INTERVAL['day'] 3))"},
		{"cast(a as map<string, array<decimal(5, 2)>>)", "((MAP STRING (LIST (DECIMAL 5 2))) a)"},
		{"f(extract(week from a), substring(a from 1 for 2), trim(leading 'x' from a))",
			"(f (weekofyear a) (substring a 1 2) (ltrim a 'x'))"},
		{"count(*) + count(distinct a, b) + db.left(date, ?)",
			"(+ (+ (FUNCTIONSTAR count) (FUNCTIONDI count a b)) (db.left date PARAMETER['0']))"},
		{"sum(a) over (w order by b rows 2 preceding)",
			"(sum a (WINDOWSPEC w (ORDERBY (TABSORTCOLNAMEASC b)) (WINDOWRANGE (preceding 2) current)))"},
		{"abs((select 1)) + ((select 2) + 3)",
			"(+ (abs (SUBQUERY_EXPR (QUERY (INSERT (SELECT (SELEXPR 1)))))) (+ (SUBQUERY_EXPR (QUERY (INSERT (SELECT (SELEXPR 2))))) 3))"},
		{"a > all ((select 1))", "(SUBQUERY_ALL['>'] (QUERY (INSERT (SELECT (SELEXPR 1)))) a)"},
	} {
		if got := brief(tree(t, "select "+test[0]).Child(0).Child(1).Child(0).Child(0)); got != test[1] {
			t.Errorf("%s\ngot  %s\nwant %s", test[0], got, test[1])
		}
	}
}

func TestEquivalentSpellings(t *testing.T) {
	for _, test := range [][2]string{
		{"from t select a where b", "select /*+ mapjoin(t) */ a from t -- no\nwhere b;"},
		{"select a from t union all select b from u order by 1 limit 2",
			"select * from (select a from t union all select b from u) _u1 order by 1 limit 2"},
		{"(select a from t) order by a", "select a from t order by a"},
		{"select 1 minus select 2 intersect select 3", "(select 1 except distinct select 2) intersect (select 3)"},
		{"select a from t group by (a, b) with rollup order by (a, b)", "select a from t group by rollup(a, b) order by a asc, b"},
		{"select a from t limit 5 offset 2", "select a from t limit 2, 5"},
		{"select sort, limit from cluster sort sort by sort", "select `sort`, `limit` from `cluster` as `sort` sort by `sort`"},
		{"select * from ((a, (b)))", "select * from a inner join b"},
		{"with c as (select 1) insert into t select * from c", "insert into table t with c as (select 1) select * from c"},
		{"from t map a using 'cat' as x", "select transform(a) using 'cat' as (x) from t"},
		{"from t select x lateral view explode(a) v as x", "select x from t lateral view explode(a) v as x"},
		{"create table t (a integer primary key disable novalidate, unique (a)) skewed by (a) on (1)", "create table t (a int)"},
		{"create table t (a int not null disable novalidate, b int not null enable)", "create table t (a int, b int not null)"},
		{"select (2) days, '1' hour, count(1) day, any(within) ignore",
			"select interval 2 day, interval '1' hour, count(1) as day, `any`(`within`) as ignore"},
		{"select last_value(f(a) ignore nulls) over w, g(a) respect nulls", "select last_value(f(a)) ignore nulls over w, g(a)"},
		{"alter table t recover partitions", "msck repair table t add partitions"},
		{"show columns in t from d", "show columns from d.t"},
	} {
		if a, b := brief(tree(t, test[0])), brief(tree(t, test[1])); a != b {
			t.Errorf("%s\n%s\n%s", test[0], a, b)
		}
	}
}

func TestCommands(t *testing.T) {
	for _, test := range [][2]string{
		{"create external table if not exists d.t like file parquet 'p' stored as PARQUET location 'q'",
			"(CREATETABLE (TABNAME d t) (LIKEFILE parquet 'p') FILEFORMAT_GENERIC['parquet'] TABLELOCATION['q'] external IFNOTEXISTS)"},
		{"create or replace view v (a comment 'c') as values 1",
			"(CREATEVIEW v (AS (QUERY (FROM (VALUES (EXPLIST 1))) (INSERT (SELECT (SELEXPR ALLCOLREF))))) " +
				"(TABCOLLIST (TABCOL a COMMENT['c'])) ORREPLACE)"},
		{"alter table t drop if exists partition (a >= 1, b = 'x') purge",
			"(ALTERTABLE t (ALTERTABLE_DROPPARTS (PARTSPEC (PARTVAL['>='] a 1) (PARTVAL b 'x')) purge IFEXISTS))"},
		{"analyze table t partition (a) compute statistics for columns b cache metadata noscan",
			"(ANALYZE (TAB t (PARTSPEC (PARTVAL a))) (COLUMNS b) CACHE_METADATA noscan)"},
		{"load data local inpath 'p' overwrite into table t", "(LOAD 'p' (TAB t) local overwrite)"},
		{"desc formatted d.t a.b", "(DESCTABLE (TABNAME d t) (TABCOLNAME a b) formatted)"},
		{"describe function extended <=>", "(DESCFUNCTION <=> extended)"},
		{"explain analyze html use d", "(EXPLAIN (SWITCHDATABASE d) analyze html)"},
		{"commit", "NEEDS_ACID['COMMIT']"},
		{"create materialized view v as select 1", "UNSUPPORTED['CREATE MATERIALIZED VIEW']"},
	} {
		if got := brief(tree(t, test[0])); got != test[1] {
			t.Errorf("%s\ngot  %s\nwant %s", test[0], got, test[1])
		}
	}
}

func TestSyntaxErrors(t *testing.T) {
	for _, test := range [][2]string{
		{"selec 1", "line 1:1: syntax error at 'selec': expected a statement; did you mean SELECT?"},
		{"select '中文' form t", "line 1:18: syntax error at 't'; did you mean FROM for form?"},
		{"select a,\r\nfrom t", "line 2:1: syntax error at 'from': expected an expression; remove the comma before it"},
		{"create tabel t (a int)", "line 1:8: syntax error at 'tabel': expected OR, TABLE, DATABASE"},
		{"insert t values (1)", "line 1:8: syntax error at 't': expected INTO or OVERWRITE"},
		{"select (1 + 2 from t", "the '(' at 1:8 is never closed"},
		{"select * from t group a", "line 1:23: syntax error at 'a': expected BY"},
		{"select * from t where", "line 1:22: syntax error at the end of the statement: expected an expression"},
		{`select 1 as "a b"`, "backticks make a name"},
		{"create table t (order int)", "if order is a name, write `order`"},
		{"create table t (a strng)", "line 1:19: unknown type strng; did you mean string?"},
		{"select a 'b'", "line 1:10: syntax error at 'b'; an operator or a comma is missing"},
		{"select t.* u", "line 1:12: syntax error: * cannot have an alias"},
		{"select * from t limit x", "LIMIT takes a whole number"},
		{"select 'a", "line 1:8: syntax error: this string is never closed"},
		{"select 1 /* a", "line 1:10: syntax error: this comment is never closed"},
		{"select a，b", "line 1:9: syntax error: unexpected character '，' (U+FF0C)"},
		{"select 1 limit 1 union all select 2", "line 1:10: this clause can only follow the last query"},
		{"select * from (from t insert into u select 1) x", "INSERT cannot be inside another query"},
		{"select 1; select 2", "line 1:9: syntax error at ';'"},
		{"", "expected a statement"},
		{"select " + strings.Repeat("(", 100_000), "nested more than 500 deep"},
		{"select " + strings.Repeat("case when ", 1000), "nested more than 500 deep"},
		{"create table t (a " + strings.Repeat("array<", 1000), "nested more than 500 deep"},
		{"select 1" + strings.Repeat("+1", 20_000), "chains more than 10000 operators"},
	} {
		if _, err := Parse(test[0]); err == nil || !strings.Contains(err.Error(), test[1]) {
			t.Errorf("%.60s\ngot  %v\nwant %s", test[0], err, test[1])
		}
	}
}

func TestLargeStatements(t *testing.T) {
	nested := func(open, inner, end string) string {
		return strings.Repeat(open, 400) + inner + strings.Repeat(end, 400)
	}
	for _, test := range []struct {
		text  string
		kind  ast.Kind
		count int
	}{
		{"select a in (" + strings.Repeat("1, ", 50_000) + "1)", ast.IntLiteral, 50_001},
		{"select " + strings.Repeat("a between 1 and 2 or ", 5000) + "b", ast.Or, 1},
		{"select " + nested("(", "1", " + 1)"), ast.Operator, 400},
		{"select " + nested("(", "select 1", ")"), ast.Query, 2},
		{"select " + nested("(select ", "1", ") + 1"), ast.Query, 401},
		{nested("select * from (", "select 1", ") t"), ast.Query, 401},
		{nested("(", "select 1", ") union select 2"), ast.UnionDistinct, 400},
		{"select " + nested("if(a, 1, ", "1", ")"), ast.Function, 400},
	} {
		count := 0
		tree(t, test.text).Walk(func(n *ast.Node) bool {
			if n.Is(test.kind) {
				count++
			}
			return true
		})
		if count != test.count {
			t.Errorf("%.40s: %d of %s, want %d", test.text, count, test.kind, test.count)
		}
	}
}

func TestSplit(t *testing.T) {
	script := "\uFEFF-- it's; 注释\r\nselect ';', \"\\\";\" /* ; */, `;` -- ;'\r\n;;\r\n" +
		"/* 中 */ set a=/x/*/y; set b=O'Hara;\nselect 'c\\;' -- end"
	var got []string
	for _, piece := range Split(script) {
		got = append(got, fmt.Sprintf("%d:%d %s", piece.Line, piece.Column, piece.Text))
	}
	want := []string{"2:1 select ';', \"\\\";\" /* ; */, `;`", "4:9 set a=/x/*/y", "4:23 set b=O'Hara", `5:1 select 'c\;'`}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	if _, err := Split("select 1;\n  select 2; select )")[2].Parse(); err == nil || !strings.HasPrefix(err.Error(), "line 2:20:") {
		t.Errorf("the error is not placed in the script: %v", err)
	}
}

func TestParsingStopsWhenInterrupted(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	stop()
	if _, err := (Piece{Text: "SELECT 1"}).ParseContext(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
