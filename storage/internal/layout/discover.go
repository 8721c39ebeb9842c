package layout

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
)

// Discovery is the partitions that a table's folders spell.
type Discovery struct {
	Partitions []*meta.Partition
	Strays     []string // the entries that hold no partition, each with the reason
}

// Discover looks for the partitions of table under path, which is what its location means.
// A folder whose value is defaultName holds NULL, whatever the key's type.
func (l *Lister) Discover(ctx context.Context, table *meta.Table, path, defaultName string) (Discovery, error) {
	var found Discovery
	if err := l.refuseIfInForeign(ctx, path); err != nil {
		return found, err
	}
	level := []partitionFolder{{path: path}}
	for _, key := range table.PartitionKeys {
		listings, err := resource.Map(ctx, resource.IO, level, func(ctx context.Context, folder partitionFolder) ([]vfs.Info, error) {
			return l.listPlain(ctx, folder.path)
		})
		if err != nil {
			return found, err
		}
		var next []partitionFolder
		for i, entries := range listings {
			next = append(next, found.foldersOfKey(key, level[i], entries)...)
		}
		level = next
	}
	for _, folder := range level {
		found.add(table, folder, defaultName)
	}
	return found, nil
}

// partitionFolder spells the values of a table's first keys.
type partitionFolder struct {
	path     string
	relative string // from the table's folder, with a slash in front
	texts    []string
}

func (d *Discovery) foldersOfKey(key meta.Column, parent partitionFolder, entries []vfs.Info) []partitionFolder {
	var folders []partitionFolder
	for _, entry := range entries {
		name, text, ok := meta.SplitFolder(entry.Name())
		switch {
		case ok && name == key.Name && entry.Kind == vfs.Folder:
			texts := append(slices.Clip(parent.texts), text)
			folders = append(folders, partitionFolder{entry.Path, parent.relative + "/" + entry.Name(), texts})
		case !Hidden(entry):
			d.Strays = append(d.Strays, fmt.Sprintf("%s is not a folder named %s=…", entry.Path, key.Name))
		}
	}
	return folders
}

// add names a partition by the text in its folders, so that mon=02 and mon=2 stay apart.
func (d *Discovery) add(table *meta.Table, folder partitionFolder, defaultName string) {
	partition := &meta.Partition{Name: meta.SpeltPartitionName(table.PartitionKeys, folder.texts), Location: table.Location + folder.relative}
	for i, text := range folder.texts {
		value, err := meta.PartitionValue(table.PartitionKeys[i], text)
		if err != nil && text != defaultName {
			d.Strays = append(d.Strays, fmt.Sprintf("%s: %v", partition.Location, err))
			return
		}
		partition.Values = append(partition.Values, value)
	}
	d.Partitions = append(d.Partitions, partition)
}

// InferPartitions takes STRING keys from the key=value folders between base and each file, and sets the files' Partition.
// A key is NULL for a file that has no folder for it.
func InferPartitions(base string, files []meta.File) (keys []meta.Column, partitions []*meta.Partition) {
	byFolder := map[string]*meta.Partition{}
	for i, file := range files {
		folder := base
		var values []types.Value
		path := vfs.Steps(base, file.Path)
		for depth, step := range path[:max(len(path)-1, 0)] {
			name, text, ok := meta.SplitFolder(step)
			if !ok {
				continue
			}
			key := meta.Column{Name: name, Type: types.String}
			if !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
			values = append(values, make([]types.Value, len(keys)-len(values))...)
			values[slices.Index(keys, key)], _ = meta.PartitionValue(key, text) // any text is a STRING
			folder = vfs.Join(base, strings.Join(path[:depth+1], "/"))
		}
		if byFolder[folder] == nil {
			byFolder[folder] = &meta.Partition{Values: values, Location: folder}
			partitions = append(partitions, byFolder[folder])
		}
		files[i].Partition = byFolder[folder]
	}
	if len(keys) == 0 {
		for i := range files {
			files[i].Partition = nil
		}
		return nil, nil
	}
	for _, partition := range partitions {
		partition.Values = append(partition.Values, make([]types.Value, len(keys)-len(partition.Values))...)
		partition.Name = meta.PartitionName(keys, partition.Values)
	}
	return keys, partitions
}
