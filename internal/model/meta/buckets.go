package meta

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/minihive/minihive/internal/base/vfs"
)

const (
	// BucketVersionKey is the property that says which of Hive's two hashes puts a table's rows into buckets.
	BucketVersionKey = "bucketing_version"
	// BucketsSinceKey is the property that holds a time. Files that are older may be in other buckets than their names say.
	BucketsSinceKey = "minihive.buckets.since"
)

// Buckets is a CLUSTERED BY clause.
type Buckets struct {
	Count      int
	Columns    []string
	SortedBy   []string
	Descending []string // those of SortedBy that are DESC
}

// Equal reports whether two clauses say the same.
func (b Buckets) Equal(other Buckets) bool {
	return b.Count == other.Count && slices.Equal(b.Columns, other.Columns) &&
		slices.Equal(b.SortedBy, other.SortedBy) && slices.Equal(b.Descending, other.Descending)
}

// BucketVersion is 1 or 2. Tables made since Hive 3 have version 2.
func (t *Table) BucketVersion() int {
	if t.Properties[BucketVersionKey] == "1" {
		return 1
	}
	return 2
}

// IndexesOf finds columns that are not partition keys. It returns nil if any is missing.
func (t *Table) IndexesOf(names []string) []int {
	indexes := make([]int, len(names))
	for i, name := range names {
		indexes[i] = slices.IndexFunc(t.Columns, func(column Column) bool { return strings.EqualFold(column.Name, name) })
		if indexes[i] < 0 {
			return nil
		}
	}
	return indexes
}

// HasKnownBuckets reports whether the names of the table's files can say which rows they hold.
// An external table that states no version may lie over files of either.
func (t *Table) HasKnownBuckets() bool {
	return t.Buckets.Count > 1 && t.IndexesOf(t.Buckets.Columns) != nil && (t.OwnsFiles() || t.Properties[BucketVersionKey] != "")
}

// KeepsBuckets reports whether a row of the table's files is in the same bucket under another definition.
func (t *Table) KeepsBuckets(altered *Table) bool {
	sameColumn := func(a, b Column) bool { return a.Name == b.Name && a.Type == b.Type }
	kept := altered.Columns[:min(len(t.Columns), len(altered.Columns))]
	return t.Buckets.Count == altered.Buckets.Count && slices.Equal(t.Buckets.Columns, altered.Buckets.Columns) &&
		t.BucketVersion() == altered.BucketVersion() && slices.EqualFunc(t.Columns, kept, sameColumn) && t.SameEncoding(altered.Storage)
}

// WithBucketsSince returns a copy of the table that takes no file from before a moment for a bucket.
func (t *Table) WithBucketsSince(moment time.Time) *Table {
	marked := *t
	marked.Properties = map[string]string{}
	maps.Copy(marked.Properties, t.Properties)
	marked.Properties[BucketsSinceKey] = moment.UTC().Format(time.RFC3339Nano)
	return &marked
}

// BucketFile is the name that Hive gives the file of a bucket. The files of one write have one Copy.
type BucketFile struct{ Bucket, Copy int }

// String gives a name such as 000003_0 or 000003_0_copy_1.
func (f BucketFile) String() string {
	if f.Copy == 0 {
		return fmt.Sprintf("%06d_0", f.Bucket)
	}
	return fmt.Sprintf("%06d_0_copy_%d", f.Bucket, f.Copy)
}

var bucketFilePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{6})_\d+(?:_copy_(\d{1,9}))?(?:\.[^.]+)?$`)
})

// ParseBucketFile reports whether a name is that of a bucket's file, with or without an extension.
func ParseBucketFile(name string) (file BucketFile, isBucket bool) {
	parts := bucketFilePattern().FindStringSubmatch(name)
	if parts == nil {
		return file, false
	}
	file.Bucket, _ = strconv.Atoi(parts[1])
	file.Copy, _ = strconv.Atoi(parts[2]) // 0 if there is none
	return file, true
}

// bucketWrite is the files that one write has left in one folder.
type bucketWrite struct {
	folder string
	copy   int
}

// FilesOfBuckets leaves out the files that certainly hold only rows of other buckets than the given ones, which ascend.
// A name is believed only if its write has left just one file for each of the table's buckets.
func (t *Table) FilesOfBuckets(files []File, buckets []int) []File {
	since, _ := time.Parse(time.RFC3339Nano, t.Properties[BucketsSinceKey])
	written := map[bucketWrite][]int{}
	for _, file := range files {
		name, isBucket := ParseBucketFile(vfs.Base(file.Path))
		if !isBucket {
			continue
		}
		if time.Unix(0, file.ModTime).Before(since) || file.Partition != nil && file.Partition.HasOtherBuckets {
			name.Bucket = -1
		}
		write := bucketWrite{vfs.Dir(file.Path), name.Copy}
		written[write] = append(written[write], name.Bucket)
	}
	maps.DeleteFunc(written, func(_ bucketWrite, found []int) bool { return !t.Buckets.areAll(found) })
	return slices.DeleteFunc(slices.Clone(files), func(file File) bool {
		name, isBucket := ParseBucketFile(vfs.Base(file.Path))
		_, isWanted := slices.BinarySearch(buckets, name.Bucket)
		return isBucket && !isWanted && written[bucketWrite{vfs.Dir(file.Path), name.Copy}] != nil
	})
}

// areAll reports whether found lists each bucket once. It sorts found.
func (b Buckets) areAll(found []int) bool {
	slices.Sort(found)
	for i, bucket := range found {
		if bucket != i {
			return false
		}
	}
	return len(found) == b.Count
}
