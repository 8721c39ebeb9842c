package spark

import (
	"context"
	"strings"

	"github.com/beltran/gohive/hiveserver"
)

// Ask runs statements in Spark's own SQL, and returns the rows of the last, which must have only strings.
func Ask(ctx context.Context, address string, statements ...string) (text string, err error) {
	err = withSession(ctx, newServer(address, nil), func(s *session) error {
		for _, statement := range statements {
			if err := s.execute(statement); err != nil {
				return err
			}
		}
		return s.fetch(func(columns []*hiveserver.TStringColumn) error {
			for row := range columns[0].Values {
				text += strings.Join(each(columns, func(c *hiveserver.TStringColumn) string { return c.Values[row] }), " ") + "\n"
			}
			return nil
		})
	})
	return text, err
}
