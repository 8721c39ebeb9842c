package state

import (
	"context"
	"slices"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/lang/jvm"
)

// JavaClass says where a class is to be looked for: in its own jars, and in those of the session.
func (s *State) JavaClass(name string, ownJars []string) jvm.Class {
	class := jvm.Class{Name: name}
	for _, written := range slices.Concat(ownJars, conf.AddedJars.Get(s.Settings), conf.AuxiliaryJars.Get(s.Settings)) {
		path, found := s.LocalFile(written)
		if !found {
			class.MissingJars = append(class.MissingJars, written)
		} else if !slices.Contains(class.Jars, path) {
			class.Jars = append(class.Jars, path)
		}
	}
	return class
}

// LocalFile finds the file of this machine that a path or URI in a script means.
func (s *State) LocalFile(written string) (path string, found bool) {
	files := s.Warehouse.FileSystem(s.Settings)
	path, err := files.Resolve(written)
	if err != nil || vfs.Scheme(path) != "" {
		return "", false
	}
	_, err = files.Stat(context.Background(), path)
	return path, err == nil
}
