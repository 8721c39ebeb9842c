package sql

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/base/seal"
	"github.com/minihive/minihive/internal/lang/ast"
)

// seeds are valid, and have spaces around most tokens so that a mutation can move one.
var seeds = []string{
	`with c ( a ) as ( select 1 ) from c tablesample ( 10m ) x left join d using ( a ) lateral view outer f ( * ) v as p , q
	insert overwrite local directory 'd' row format delimited select distinct a , .5 group by a grouping sets ( ( ) , a )
	having a in ( select 1 ) window w as ( partition by a ) order by 1 desc nulls last limit ? , 2`,
	`select transform ( a , t . * ) row format serde 's' using 'cat' as x int , y
	from table ( values ( 1 , default ) ) t ( a ) , lateral table ( values 1 ) u`,
	`select trim ( both from a ) , floor ( a to day ) , 3 days , - 1 is true = not b like all ( c ) , '\u12\0' , d . f ( a ) [ 0 ]
	union ( values 1 ) limit 1`,
	`insert into t partition ( p = 1 ) select case a when 1 then cast ( b as date ) end ,
	extract ( year from a ) > any ( select 1 ) ,
	lag ( a ignore nulls ) over ( order by a rows between 1 preceding and current row ) from ( a join b on a between 1 and 2 )`,
	`create temporary table t ( a struct < b : char ( 1 ) comment 'c' > default 1 not null ) partitioned by ( p )
	clustered by ( a ) sorted by ( a ) into 2 buckets stored by x as select 1`,
	`explain alter table t partition ( a = 1 ) change column a b int after c cascade`,
}

// checkScript wants, of each statement, a finished tree or an error with a position.
func checkScript(t *testing.T, script string) {
	for _, piece := range Split(script) {
		statement, err := piece.Parse()
		if err != nil {
			if !strings.HasPrefix(err.Error(), "line ") {
				t.Errorf("%q: the error has no position: %v", piece.Text, err)
			}
			continue
		}
		seal.Open(statement).Walk(func(n *ast.Node) bool {
			if n.Kind == "" || n.Kind == "group" || n.Kind == "symbol" || slices.Contains(n.Children, nil) {
				t.Fatalf("%q: the tree is unfinished under %s", piece.Text, n.Kind)
			}
			return true
		})
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(checkScript)
}

// TestMutatedStatements changes whole tokens, which reaches deeper into the builder than changing bytes does.
func TestMutatedStatements(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	all := strings.Fields(strings.Join(seeds, " "))
	for _, seed := range seeds {
		tree(t, seed)
		for range 60 {
			words := strings.Fields(seed)
			at, from := random.IntN(len(words)), random.IntN(len(all))
			words = slices.Replace(words, at, min(at+random.IntN(4), len(words)), all[from:min(from+random.IntN(4), len(all))]...)
			checkScript(t, strings.Join(words, " "))
		}
	}
}
