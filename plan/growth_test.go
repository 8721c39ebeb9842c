package plan

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/minihive/minihive/sql"
)

// createViews makes v0 and then views that each join the one before with itself.
func createViews(t *testing.T, session *Session, first string, depth int) {
	t.Helper()
	run(t, session, "CREATE VIEW v0 AS "+first)
	for i := range depth {
		run(t, session, fmt.Sprintf("CREATE VIEW v%d AS SELECT x.id FROM v%d x JOIN v%[2]d y ON x.id = y.id", i+1, i))
	}
}

func TestNestedViewsDoNotDouble(t *testing.T) {
	const depth, mostOperators = 20, 2000
	session := newSession(t)
	createViews(t, session, "SELECT id FROM a", depth)
	if got := len(build(t, session, fmt.Sprint("SELECT * FROM v", depth)).Graph.Ops()); got > mostOperators {
		t.Errorf("the plan has %d operators", got)
	}
}

func TestViewsThatDrawRandomNumbersAreNotShared(t *testing.T) {
	const depth = 8
	session := newSession(t)
	createViews(t, session, "SELECT id FROM a WHERE rand() < 0.5", depth)
	draws := 0
	for _, op := range build(t, session, fmt.Sprint("SELECT * FROM v", depth)).Graph.Ops() {
		if op.Volatile() {
			draws++
		}
	}
	if draws != 1<<depth {
		t.Errorf("rand() is in %d operators, want %d", draws, 1<<depth)
	}
}

// countdown is a context that ends once it has been asked so many times.
type countdown struct {
	context.Context
	left *int
}

func (c countdown) Err() error {
	if *c.left == 0 {
		return context.Canceled
	}
	*c.left--
	return nil
}

func TestBindingCanBeInterruptedAnywhere(t *testing.T) {
	session := newSession(t)
	createViews(t, session, "SELECT id FROM a", 1)
	statement, err := sql.Parse(`WITH w AS (SELECT id, rank() OVER (ORDER BY sold) r FROM b FULL JOIN c USING (id, sold))
		SELECT x, count(*), (SELECT max(r) FROM w WHERE w.id < x) FROM v1, (VALUES (1), (2)) u (y)
		LATERAL VIEW explode(array(y)) e AS x WHERE id IN (SELECT id FROM w) AND y > ALL (SELECT id FROM a)
		GROUP BY x WITH ROLLUP EXCEPT SELECT 1, 2, 3`)
	if err != nil {
		t.Fatal(err)
	}
	for checks := 0; ; checks++ {
		p, err := Build(countdown{t.Context(), new(checks)}, session, statement)
		if err == nil {
			_ = p.Close()
			if words := len(strings.Fields(statement.String())); checks < words/10 {
				t.Errorf("binding looked at its context only %d times", checks)
			}
			return
		}
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("after %d checks: %v", checks, err)
		}
	}
}
