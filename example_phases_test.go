package minihive_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/minihive/minihive/exec"
	"github.com/minihive/minihive/optimizer"
	"github.com/minihive/minihive/plan"
	"github.com/minihive/minihive/sql"
	"github.com/minihive/minihive/stats"
	"github.com/minihive/minihive/storage"
)

// The phase packages take a statement through the compiler one step at a time.
func Example_phases() {
	ctx := context.Background()
	dir := must(os.MkdirTemp("", "warehouse"))
	defer os.RemoveAll(dir)
	warehouse := must(storage.Open(dir, storage.Options{}))
	defer warehouse.Close()
	session := plan.NewSession(warehouse)
	check(session.Set("hive.cbo.enable", "false"))

	create := must(sql.Parse("CREATE TABLE sales STORED AS PARQUET AS SELECT stack(3, 'pear', 3, 'fig', 5, 'pear', 4) AS (fruit, kilos)"))
	check(must(exec.Run(ctx, must(plan.Build(ctx, session, create)))).Close())

	statement := must(sql.Parse("SELECT * FROM (SELECT fruit, sum(kilos) AS total FROM sales GROUP BY fruit) t WHERE fruit = 'pear'"))
	query := must(plan.Build(ctx, session, statement))
	defer query.Close()
	fmt.Print(must(query.Explain()))
	check(optimizer.Optimize(ctx, query))
	tree, _, _ := strings.Cut(must(query.Explain()), "\nTRANSFORMS")
	fmt.Print(tree)

	result := must(exec.Run(ctx, query))
	defer result.Close()
	for result.Next() {
		fmt.Println(result.Record().Columns())
	}
	check(result.Err())

	profile := must(stats.Analyze(ctx, warehouse, dir+"/sales", stats.Options{}))
	fmt.Println(profile.NumRows, "rows,", profile.Columns[0].DistinctCount, "fruits")
	// Output:
	// LOGICAL PLAN:
	//   FS[6] fruit, _sum0
	//     SEL[5] fruit, _sum0
	//       FIL[4] (fruit = 'pear')
	//         SEL[3] fruit, _sum0
	//           GBY[2] sum(kilos) AS _sum0 by fruit
	//             RS[1]
	//               TS[0] default.sales
	//                 | columns: fruit, kilos
	// LOGICAL PLAN:
	//   FS[6] fruit, _sum0  [rows=1]
	//     SEL[5] 'pear' AS fruit, _sum0  [rows=1]
	//       GBY[2] sum(kilos) AS _sum0 by fruit  [rows=1]
	//         RS[1]  [rows=2]
	//           FIL[7] (fruit = 'pear')  [rows=2]
	//             TS[0] default.sales  [rows=3]
	//               | columns: fruit, kilos
	//               | estimate: statistics
	// [["pear"] [7]]
	// 3 rows, 2 fruits
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}
