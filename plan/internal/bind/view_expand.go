package bind

import (
	"fmt"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/meta"
)

// expandView spells a view's query as Hive must find it in a metastore. Hive looks up a bare table name in its reader's
// database, and takes the view's columns from the query alone. fields are the columns of the query.
//
//	CREATE VIEW v (a) AS SELECT * FROM t   =>   SELECT `id` AS `a` FROM (SELECT * FROM `shop`.t) `v`
func (b *binder) expandView(view *meta.Table, fields []types.Field) (string, error) {
	if b.env.Settings.Metastore() == "" {
		return "", nil
	}
	query, err := b.session.Parse(view.ViewText)
	if err != nil {
		return "", err
	}
	text := insertAt(view.ViewText, bareTableNames(query, nil), backquote(view.ViewDatabase)+".")

	items := make([]string, len(fields))
	named := map[string]bool{}
	renamed := false
	for i, field := range fields {
		inner := strings.ToLower(field.Name)
		outer := view.Columns[i].Name
		items[i] = backquote(inner) + " AS " + backquote(outer)
		named[inner] = true
		renamed = renamed || inner != outer
	}
	// A star would grow with its table. But before version 4, Hive allows no WITH in a subquery.
	pinsStar := selectsStar(query) && !query.Has(ast.CTE)
	if len(named) < len(fields) || !renamed && !pinsStar {
		return text, nil
	}
	return fmt.Sprintf("SELECT %s FROM (%s) %s", strings.Join(items, ", "), text, backquote(view.Name)), nil
}

func backquote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

func selectsStar(query *ast.Node) bool {
	found := false
	query.Walk(func(n *ast.Node) bool {
		found = found || n.Is(ast.SelExpr) && n.Has(ast.AllColRef)
		return !found
	})
	return found
}

// bareTableNames lists where a query names a table without its database. ctes are the names that WITH has put in sight.
func bareTableNames(n *ast.Node, ctes []string) []diag.Pos {
	var places []diag.Pos
	for _, cte := range n.Find(ast.CTE).List() {
		places = append(places, bareTableNames(cte, ctes)...)
		ctes = append(slices.Clip(ctes), cte.Child(1).Name())
	}
	if name := n.Child(0); n.Is(ast.TabRef) && len(name.Children) == 1 && !slices.Contains(ctes, name.Child(0).Name()) {
		places = append(places, name.Child(0).Pos)
	}
	for _, child := range n.Children {
		if !child.Is(ast.CTE) {
			places = append(places, bareTableNames(child, ctes)...)
		}
	}
	return places
}

func insertAt(text string, places []diag.Pos, insertion string) string {
	var out strings.Builder
	pos := diag.Pos{Line: 1, Column: 1}
	for _, c := range strings.Split(text, "") {
		if slices.Contains(places, pos) {
			out.WriteString(insertion)
		}
		out.WriteString(c)
		pos = pos.Advance(c)
	}
	return out.String()
}
