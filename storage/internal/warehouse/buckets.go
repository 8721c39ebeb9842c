package warehouse

import (
	"context"
	"slices"
	"time"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
)

// maxBuckets is the most files that a write makes in one folder.
const maxBuckets = 100_000

// Buckets names the files as Hive does, with a copy number that no other file of the folder has.
func (d *destination) Buckets(ctx context.Context, folder access.Folder) ([]access.Folder, error) {
	count := d.Table.Buckets.Count
	if count > maxBuckets {
		return nil, diag.Errorf("%s has %d buckets, and at most %d can be written", d.Table.FullName(), count, maxBuckets)
	}
	resource.Lock(ctx, &d.changes.mutex)
	defer d.changes.mutex.Unlock()
	whole := folder.(*output)
	copyNumber, err := d.changes.nextCopy(ctx, whole)
	if err != nil {
		return nil, err
	}
	extension := whole.encoding.Extension
	if !d.Table.As(whole.partition).Traits().TextRows { // only compressed text needs one
		extension = ""
	}
	buckets := make([]access.Folder, count)
	for i := range buckets {
		bucket := *whole
		bucket.fileName = meta.BucketFile{Bucket: i, Copy: copyNumber}.String() + extension
		buckets[i] = &bucket
	}
	return buckets, nil
}

func (c *changes) nextCopy(ctx context.Context, to *output) (int, error) {
	taken, err := c.namesInUse(ctx, to)
	if err != nil {
		return 0, err
	}
	next := to.copies
	for name := range taken {
		if file, isBucket := meta.ParseBucketFile(name); isBucket {
			next = max(next, file.Copy+1)
		}
	}
	to.copies = next + 1
	return next, nil
}

// distrustLoadedBuckets keeps files that were loaded under the names of buckets from being skipped: nobody has seen their rows.
func (c *changes) distrustLoadedBuckets(table *meta.Table, names []string) {
	isBucket := func(name string) bool {
		_, is := meta.ParseBucketFile(name)
		return is
	}
	if table.Buckets.Count > 1 && slices.ContainsFunc(names, isBucket) {
		c.definitions = append(c.definitions, meta.Change{Kind: meta.AlterTable, Table: table, Altered: table.WithBucketsSince(time.Now())})
	}
}
