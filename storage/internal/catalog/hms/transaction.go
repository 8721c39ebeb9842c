package hms

import (
	"context"
	"errors"
	"fmt"
	"slices"

	api "github.com/beltran/gohive/hive_metastore"

	"github.com/minihive/minihive/internal/model/meta"
)

// Apply makes all the changes or none.
func (c *Catalog) Apply(ctx context.Context, changes ...meta.Change) error {
	t := &transaction{client: c.newClient()}
	defer t.close()
	err := t.commit(ctx, changes)
	if err == nil {
		return nil
	}
	return t.rollBack(ctx, err)
}

// Complete makes those of the changes that are not in effect yet.
func (c *Catalog) Complete(ctx context.Context, changes ...meta.Change) error {
	t := &transaction{client: c.newClient(), resuming: true}
	defer t.close()
	err := t.commit(ctx, changes)
	if err == nil || !t.refused || t.foundMade {
		return err
	}
	err = t.rollBack(ctx, err)
	if errors.Is(err, meta.ErrUncertain) {
		return err
	}
	return fmt.Errorf("%w: %w", meta.ErrRefused, err)
}

// transaction makes several calls take effect together, although the metastore has no transaction that spans calls.
//
// Each call that changes something is a step, which the metastore makes wholly or not at all. When a step fails, we look
// whether it was made all the same. If it was not, the earlier steps are undone, last first.
//
// A user may lack the right to one kind of call. So a step is undone by a call of its own kind where there is one, and
// drops come last.
type transaction struct {
	*client
	undo []func() error // one for each step that was made

	// resuming is set if an earlier attempt may have made some steps. foundMade says that it seems to have.
	resuming, foundMade bool
	// refused is set once a step has been turned down, and is known not to be in effect.
	refused bool
	// createsTable is set if the later changes may be about a table that is new.
	createsTable bool
	// detached are the statistics of a renamed table, which are stored again when all steps have been made.
	detached []*api.ColumnStatistics
}

func (t *transaction) commit(ctx context.Context, changes []meta.Change) error {
	t.catalog.lastSearch.Store(nil)
	if err := t.applyAll(ctx, changes); err != nil {
		return err
	}
	_ = t.putColumns(ctx, t.detached) // the changes stand without them
	return nil
}

// step is one call that changes the metastore.
type step struct {
	call   func() error
	isMade func() (bool, error)
	undo   func() error // nil if that is not possible
}

// stepAttempts is how often a step is tried if the connection breaks before it is made.
const stepAttempts = 2

var (
	errChangedMeanwhile = errors.New("someone else has changed it meanwhile")
	errCannotUndo       = errors.New("a drop cannot be undone")
)

func (t *transaction) run(s step) error {
	if err := t.attempt(s); err != nil {
		return err
	}
	if s.undo == nil {
		s.undo = func() error { return errCannotUndo }
	}
	t.undo = append(t.undo, s.undo)
	return nil
}

func (t *transaction) attempt(s step) (err error) {
	for range stepAttempts {
		err = s.call()
		if err == nil {
			return nil
		}
		if errors.Is(err, errTimeout) { // the metastore may still be at work on it
			break
		}
		made, lookErr := s.isMade()
		switch {
		case lookErr != nil:
			return uncertain(err)
		case made:
			return nil
		case !errors.Is(err, errLost):
			return t.refuse(err)
		}
	}
	return uncertain(err)
}

func (t *transaction) refuse(err error) error {
	t.refused = true
	return err
}

func uncertain(err error) error { return fmt.Errorf("%w, and %w", err, meta.ErrUncertain) }

// rollBack undoes the steps that were made before the one that failed with cause.
func (t *transaction) rollBack(ctx context.Context, cause error) error {
	if errors.Is(cause, meta.ErrUncertain) {
		return cause
	}
	for _, undo := range slices.Backward(t.undo) {
		if ctx.Err() != nil || undo() != nil {
			return uncertain(cause)
		}
	}
	return cause
}

// unlessResuming returns err, which says that a change has been made already or has lost its object.
// When resuming, that is no error.
func (t *transaction) unlessResuming(err error) error {
	if !t.resuming {
		return err
	}
	t.foundMade = true
	return nil
}

// exists turns the error of a look-up into whether it found anything.
func exists[T any](_ T, err error) (bool, error) {
	if errors.Is(err, meta.ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// isGone is the opposite of exists.
func isGone[T any](found T, err error) (bool, error) {
	there, err := exists(found, err)
	return !there, err
}

// compared tells whether a step that replaces a record was made, from which of the two versions the metastore has.
func compared(isNew, isOld bool) (bool, error) {
	if !isNew && !isOld {
		return false, errChangedMeanwhile
	}
	return isNew, nil
}
