package record

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"github.com/minihive/minihive/internal/model/meta"
)

// Intent is all that a statement changes, in the order in which it is done.
type Intent struct {
	Tables []string // the full names of those that no one may use until it is carried out
	// Moves are renames. To must not exist when its turn comes, and no later move may take it away. So the moves
	// stopped at the first whose To is missing, which lets anyone take up the work where it stopped.
	Moves []Move
	// Folders are made, if they are missing.
	Folders []string
	// Copies stand in for moves on a file system that cannot rename.
	Copies []Move
	// Changes are made to the Hive Metastore at Metastore, or to the warehouse's own catalog if that is empty.
	Changes   []meta.Change
	Metastore string
	// Deletes stand in for moving old files aside. They come last, since they cannot be taken back.
	Deletes []string
}

// Move takes a file or folder to another path.
type Move struct{ From, To string }

// storedIntent has paths that are relative to the warehouse, and quoted, since JSON would alter those that are not UTF-8.
type storedIntent struct {
	Tables    []string
	Moves     []Move
	Folders   []string
	Changes   []storedChange
	Metastore string
	Copies    []Move   `json:",omitempty"` // since version 2
	Deletes   []string `json:",omitempty"` // since version 2
}

type storedChange struct {
	// Kind counts from 0: create, alter and drop database; create, alter and drop table; put and drop partitions; put and drop function.
	Kind           uint8
	Database       *Database
	Table, Altered *Table
	Partitions     []*Partition
	Function       *Function `json:",omitempty"` // since version 2
}

// Version is the format version that a warehouse needs to store the intent, and what it does to the warehouse's catalog.
func (i *Intent) Version() int {
	isNewer := func(change meta.Change) bool {
		hasOwnStorage := func(p *meta.Partition) bool { return p.Storage != nil }
		return change.Function != nil || slices.ContainsFunc(change.Partitions, hasOwnStorage)
	}
	if len(i.Copies)+len(i.Deletes) > 0 || slices.ContainsFunc(i.Changes, isNewer) {
		return LatestVersion
	}
	return FirstVersion
}

// Encode spells the intent for the journal of the warehouse at root.
func (i *Intent) Encode(root Root) ([]byte, error) {
	quote := func(path string) string { return strconv.Quote(root.Relative(path)) }
	quoteMove := func(move Move) Move { return Move{quote(move.From), quote(move.To)} }
	stored := storedIntent{
		Tables: i.Tables, Moves: convertAll(i.Moves, quoteMove), Folders: convertAll(i.Folders, quote), Metastore: i.Metastore,
		Copies: convertAll(i.Copies, quoteMove), Deletes: convertAll(i.Deletes, quote),
	}
	for _, change := range i.Changes {
		change = change.Relocated(quote)
		stored.Changes = append(stored.Changes, storedChange{
			Kind: uint8(change.Kind), Database: OfDatabase(change.Database), Table: OfTable(change.Table), Altered: OfTable(change.Altered),
			Partitions: convertAll(change.Partitions, OfPartition), Function: OfFunction(change.Function),
		})
	}
	return json.Marshal(stored)
}

// ErrCutShort says that an intent was not written to its end.
var ErrCutShort = errors.New("the intent is incomplete")

// DecodeIntent undoes Encode.
func DecodeIntent(data []byte, root Root) (*Intent, error) {
	if !json.Valid(data) {
		return nil, ErrCutShort
	}
	var stored storedIntent
	if err := json.Unmarshal(data, &stored); err != nil {
		return nil, err
	}
	var faults error
	unquote := func(quoted string) string {
		path, err := strconv.Unquote(quoted)
		faults = errors.Join(faults, err)
		return root.Absolute(path)
	}
	unquoteMove := func(move Move) Move { return Move{unquote(move.From), unquote(move.To)} }
	intent := &Intent{
		Tables: stored.Tables, Moves: convertAll(stored.Moves, unquoteMove), Folders: convertAll(stored.Folders, unquote),
		Copies: convertAll(stored.Copies, unquoteMove), Deletes: convertAll(stored.Deletes, unquote), Metastore: stored.Metastore,
	}
	for _, storedChange := range stored.Changes {
		change, err := storedChange.meta()
		if err != nil {
			return nil, err
		}
		intent.Changes = append(intent.Changes, change.Relocated(unquote))
	}
	return intent, faults
}

func (c storedChange) meta() (meta.Change, error) {
	change := meta.Change{Kind: meta.ChangeKind(c.Kind), Database: c.Database.Meta(), Table: c.Table.Meta(), Altered: c.Altered.Meta()}
	change.Function = c.Function.Meta()
	for _, stored := range c.Partitions {
		partition, err := stored.Meta(change.Table.PartitionKeys)
		if err != nil {
			return change, err
		}
		change.Partitions = append(change.Partitions, partition)
	}
	return change, nil
}
