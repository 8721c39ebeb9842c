package profile

import (
	"cmp"
	"context"
	"slices"

	"github.com/minihive/minihive/internal/model/meta"
)

// smallFileBytes is the default of hive.merge.smallfiles.avgsize.
const smallFileBytes = 16_000_000

// folder is the files of a partition.
type folder struct {
	name                           string
	rows, bytes, files, smallFiles int64
}

// listFolders puts the one with most rows first.
func (r *profiler) listFolders(ctx context.Context) ([]folder, error) {
	footers, err := r.env.Snapshot.Footers(ctx, r.table, r.files)
	if err != nil {
		return nil, err
	}
	var folders []folder
	places := map[*meta.Partition]int{}
	for i, file := range r.files {
		place, known := places[file.Partition]
		if !known {
			place = len(folders)
			places[file.Partition] = place
			folders = append(folders, folder{name: r.folderName(file.Partition)})
		}
		folders[place].add(file.Size, footers[i].Rows)
	}
	slices.SortStableFunc(folders, func(a, b folder) int { return cmp.Compare(b.rows, a.rows) })
	return folders, nil
}

func (r *profiler) folderName(partition *meta.Partition) string {
	if partition == nil {
		return ""
	}
	return meta.PartitionName(r.table.PartitionKeys, partition.Values)
}

func (f *folder) add(fileBytes, rows int64) {
	f.rows += rows
	f.bytes += fileBytes
	f.files++
	if fileBytes < smallFileBytes {
		f.smallFiles++
	}
}

// fileCounts also tells how many files there would be if each folder's were merged into ones that are not small.
func (p *Profile) fileCounts() (files, small, merged int64) {
	for _, f := range p.folders {
		files += f.files
		small += f.smallFiles
		merged += min(f.files, max(f.bytes/smallFileBytes, 1))
	}
	return files, small, merged
}

// skew is the rows of the largest partition over those of the median one.
func (p *Profile) skew() float64 { return share(p.folders[0].rows, p.folders[len(p.folders)/2].rows) }
