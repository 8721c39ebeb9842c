package lake

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
)

// Discover finds the partitions of table among the folders under path, which is its location on this machine.
// strays are the entries there that hold no partition, each with the reason.
func Discover(table *meta.Table, path string) (partitions []*meta.Partition, strays []string, err error) {
	d := discovery{table: table}
	err = d.walk(path, "", nil)
	return d.partitions, d.strays, err
}

type discovery struct {
	table      *meta.Table
	partitions []*meta.Partition
	strays     []string
}

// walk visits a folder that spells the values of the first keys.
func (d *discovery) walk(path, relative string, texts []string) error {
	keys := d.table.PartitionKeys
	if len(texts) == len(keys) {
		d.add(relative, texts)
		return nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return Fault(err)
	}
	for _, entry := range entries {
		child := filepath.Join(path, entry.Name())
		key, text, ok := meta.SplitFolder(entry.Name())
		switch want := keys[len(texts)].Name; {
		case foreignLayout(path, entry) != "":
			_, err = List(path)
		case ok && key == want && isFolder(child, entry):
			err = d.walk(child, relative+"/"+entry.Name(), append(slices.Clip(texts), text))
		case !Hidden(entry.Name()):
			d.strays = append(d.strays, fmt.Sprintf("%s is not a folder named %s=…", child, want))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isFolder(path string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.IsDir()
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// add names a partition by the text in its folders, so that mon=02 and mon=2 stay apart.
func (d *discovery) add(relative string, texts []string) {
	keys := slices.Clone(d.table.PartitionKeys)
	spelt := make([]types.Value, len(keys))
	for i := range keys {
		keys[i].Type, spelt[i] = types.String, types.StringValue(texts[i])
	}
	partition := &meta.Partition{Name: meta.PartitionName(keys, spelt), Location: d.table.Location + relative}
	var err error
	if partition.Values, err = meta.ParsePartition(d.table.PartitionKeys, partition.Name); err != nil {
		d.strays = append(d.strays, fmt.Sprintf("%s: %v", partition.Location, err))
		return
	}
	d.partitions = append(d.partitions, partition)
}

// InferPartitions takes STRING keys from the key=value folders between base and each file, and sets the files' Partition.
// A key is NULL for a file that has no folder for it.
func InferPartitions(base string, files []meta.File) (keys []meta.Column, partitions []*meta.Partition) {
	byFolder := map[string]*meta.Partition{}
	for i, file := range files {
		folder, values := base, []types.Value(nil)
		path := steps(file.Path, base)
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
			folder = filepath.Join(base, filepath.Join(path[:depth+1]...))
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
