package layout

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/model/meta"
)

// flushSuffix ends the name of a file that says how much of its namesake a stream has committed.
const flushSuffix = "_flush_length"

// noStatement is the statement of a folder that has none in its name, such as one that a compaction made.
const noStatement = -1

// acidSubfolder is a base or a delta, as its name describes it.
type acidSubfolder struct {
	vfs.Info
	kind                   meta.ACIDKind
	first, last, statement int64
	compaction             int64 // the transaction that made it, or 0
}

var acidPrefixes = []struct {
	prefix string
	kind   meta.ACIDKind
}{{"base_", meta.BaseFile}, {"delta_", meta.DeltaFile}, {"delete_delta_", meta.DeleteDeltaFile}}

func isACIDEntry(entry vfs.Info) bool { return entry.Kind == vfs.Folder && isACIDFolder(entry.Name()) }

// parseACIDSubfolder reads names such as base_0000006_v0000019 and delta_0000007_0000007_0001. Any other entry is original.
func parseACIDSubfolder(entry vfs.Info) (acidSubfolder, error) {
	folder := acidSubfolder{Info: entry, statement: noStatement}
	for _, known := range acidPrefixes {
		numbers, found := strings.CutPrefix(entry.Name(), known.prefix)
		if !found || entry.Kind != vfs.Folder {
			continue
		}
		folder.kind = known.kind
		if !folder.parseNumbers(numbers) {
			return folder, diag.InFile(entry.Path, "is not named as the folders of a transactional (ACID) table are").
				Hint("move it out of the table's folder")
		}
	}
	return folder, nil
}

func (f *acidSubfolder) parseNumbers(text string) bool {
	text, compaction, isCompacted := strings.Cut(text, "_v")
	texts := strings.Split(text, "_")
	fields := []*int64{&f.first, &f.last, &f.statement}
	needed := 2
	if f.kind == meta.BaseFile {
		fields = []*int64{&f.last}
		needed = 1
	}
	if len(texts) < needed || len(texts) > len(fields) {
		return false
	}
	fields = fields[:len(texts)]
	if isCompacted {
		texts = append(texts, compaction)
		fields = append(fields, &f.compaction)
	}
	for i, field := range fields {
		number, err := strconv.ParseInt(texts[i], 10, 64)
		if err != nil {
			return false
		}
		*field = number
	}
	return true
}

// ListACID is List for a folder that is known to be an ACID one. The lister must come from WithACID.
func (l *Lister) ListACID(ctx context.Context, path string) ([]meta.File, error) {
	entries, err := l.files.List(ctx, path)
	if err != nil {
		return nil, err
	}
	return l.acidFiles(ctx, path, entries)
}

// acidFiles returns the files that hold rows, each with a way to those that delete some.
func (l *Lister) acidFiles(ctx context.Context, path string, entries []vfs.Info) ([]meta.File, error) {
	chosen, err := l.chooseSubfolders(ctx, entries)
	if err != nil {
		return nil, err
	}
	folder := &meta.ACIDFolder{Path: path, WriteIDs: *l.writeIDs}
	if len(chosen) > 0 && chosen[0].kind == meta.BaseFile {
		folder.Base = chosen[0].last
	}
	lists, err := resource.Map(ctx, resource.IO, chosen, func(ctx context.Context, subfolder acidSubfolder) ([]meta.File, error) {
		return l.listSubfolder(ctx, folder, subfolder)
	})
	if err != nil {
		return nil, err
	}
	folder.Files = slices.Concat(lists...)
	folder.Version = acidVersion(folder)
	return slices.DeleteFunc(slices.Clone(folder.Files), func(file meta.File) bool { return file.ACID.Kind == meta.DeleteDeltaFile }), nil
}

// chooseSubfolders returns the latest base, or else the original files, and then the deltas that no compaction has replaced.
func (l *Lister) chooseSubfolders(ctx context.Context, entries []vfs.Info) ([]acidSubfolder, error) {
	var originals, bases, deltas []acidSubfolder
	for _, entry := range entries {
		subfolder, err := parseACIDSubfolder(entry)
		switch {
		case err != nil:
			return nil, err
		case Hidden(entry) || !l.isVisible(subfolder):
		case subfolder.kind == meta.OriginalFile:
			originals = append(originals, subfolder)
		case subfolder.kind == meta.BaseFile:
			bases = append(bases, subfolder)
		default:
			deltas = append(deltas, subfolder)
		}
	}
	slices.SortFunc(bases, func(a, b acidSubfolder) int {
		return cmp.Or(cmp.Compare(b.last, a.last), cmp.Compare(b.compaction, a.compaction))
	})
	for _, base := range bases {
		isValid, err := l.isValidBase(ctx, base)
		if isValid || err != nil {
			return append([]acidSubfolder{base}, l.chooseDeltas(deltas, base.last)...), err
		}
	}
	return append(originals, l.chooseDeltas(deltas, 0)...), nil
}

// isVisible is false for the work of a compaction that has not committed.
func (l *Lister) isVisible(subfolder acidSubfolder) bool {
	transactions := l.writeIDs.Transactions
	return subfolder.compaction == 0 || transactions == nil || transactions.Committed(subfolder.compaction)
}

// isValidBase tells two kinds of base apart. An overwrite counts only if it committed. A compaction leaves aborted writes
// out, and so counts even if it is named for one.
func (l *Lister) isValidBase(ctx context.Context, base acidSubfolder) (bool, error) {
	ids := l.writeIDs
	if ids.Committed(base.last) {
		return true, nil
	}
	isCompacted := base.compaction != 0 || ids.Transactions == nil // Hive 2 has no overwrites
	if !isCompacted {
		var err error
		isCompacted, err = vfs.Exists(ctx, l.files, vfs.Join(base.Path, "_metadata_acid"))
		if err != nil {
			return false, err
		}
	}
	if isCompacted && !slices.Contains(ids.Aborted, base.last) {
		return false, diag.InFile(base.Path, "was compacted from writes that had not committed when the statement began").
			Hint("run the statement again")
	}
	return isCompacted, nil
}

// chooseDeltas covers the writes after a base with the widest deltas.
func (l *Lister) chooseDeltas(deltas []acidSubfolder, covered int64) (chosen []acidSubfolder) {
	slices.SortFunc(deltas, func(a, b acidSubfolder) int {
		return cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(b.last, a.last), cmp.Compare(a.statement, b.statement),
			cmp.Compare(a.kind, b.kind), cmp.Compare(b.compaction, a.compaction))
	})
	for _, delta := range deltas {
		isNew := delta.last > covered && l.writeIDs.AnyCommitted(max(delta.first, covered+1), delta.last)
		if isNew || len(chosen) > 0 && delta.completes(chosen[len(chosen)-1]) {
			chosen = append(chosen, delta)
			covered = delta.last
		}
	}
	return chosen
}

// completes reports whether a delta holds another part of the same writes: their deletions, or a later statement's rows.
func (f *acidSubfolder) completes(earlier acidSubfolder) bool {
	if f.first != earlier.first || f.last != earlier.last {
		return false
	}
	if f.statement == earlier.statement {
		return f.kind != earlier.kind
	}
	return earlier.statement != noStatement
}

func (l *Lister) listSubfolder(ctx context.Context, folder *meta.ACIDFolder, subfolder acidSubfolder) ([]meta.File, error) {
	plain := *l
	plain.writeIDs = nil
	listed, err := plain.appendEntry(ctx, nil, subfolder.Info)
	if err != nil {
		return nil, err
	}
	flushed := map[string]int64{}
	for _, file := range listed {
		if path, isLog := strings.CutSuffix(file.Path, flushSuffix); isLog {
			flushed[path], err = l.flushedLength(ctx, file)
			if err != nil {
				return nil, err
			}
		}
	}
	var files []meta.File
	for _, file := range listed {
		length, isOpen := flushed[file.Path]
		if !isOpen {
			length = file.Size
		}
		if length <= 0 || strings.HasSuffix(file.Path, flushSuffix) {
			continue
		}
		file.ACID = &meta.ACIDFile{
			Folder: folder, Kind: subfolder.kind, WriteID: subfolder.last, Statement: max(subfolder.statement, 0), Length: min(length, file.Size),
		}
		files = append(files, file)
	}
	return files, nil
}

// flushedLength is the last whole number in a stream's log of lengths.
func (l *Lister) flushedLength(ctx context.Context, log meta.File) (int64, error) {
	var number [8]byte
	count := log.Size / int64(len(number))
	if count == 0 {
		return 0, nil
	}
	file, err := l.files.Open(ctx, log.Info())
	if err != nil {
		return 0, err
	}
	defer file.Close()
	if n, err := file.ReadAt(number[:], (count-1)*int64(len(number))); n < len(number) {
		return 0, err
	}
	return int64(binary.BigEndian.Uint64(number[:])), nil
}

// acidVersion digests the files of a folder, and which of the writes that they hold are committed.
func acidVersion(folder *meta.ACIDFolder) uint64 {
	var text []byte
	last := int64(0)
	for _, file := range folder.Files {
		text = fmt.Appendf(text, "%q %d %d %q\n", strings.TrimPrefix(file.Path, folder.Path), file.ACID.Length, file.ModTime, file.ETag)
		last = max(last, file.ACID.WriteID)
	}
	ids := folder.WriteIDs
	uncommitted := slices.DeleteFunc(slices.Concat(ids.Open, ids.Aborted), func(id int64) bool { return id > last })
	digest := fnv.New64a()
	digest.Write(fmt.Append(text, min(ids.HighWaterMark, last), uncommitted))
	return digest.Sum64()
}
