package parquet

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/minihive/minihive/internal/base/diag"
)

// damage is a fault in a file's contents.
type damage string

func (d damage) Error() string { return string(d) }

func damaged(format string, args ...any) error { return damage(fmt.Sprintf(format, args...)) }

// inFile names the file in an error met while reading it.
func inFile(path string, err error) error {
	known, isKnown := errors.AsType[*diag.Error](err)
	switch {
	case isKnown && known.File != "", errors.Is(err, context.Canceled):
		return err
	case isKnown:
		return diag.InFile(path, "%w", err)
	case errors.Is(err, io.EOF):
		err = damage("it has become shorter")
	}
	return diag.InFile(path, "damaged Parquet file: %w", err).Hint("restore it, or move it out of the table's folder")
}
