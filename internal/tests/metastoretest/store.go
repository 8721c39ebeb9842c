package metastoretest

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apache/thrift/lib/go/thrift"
	api "github.com/beltran/gohive/hive_metastore"
)

// store is what a metastore keeps in its database. Every call checks all that it can before it changes anything.
type store struct {
	version Version
	// managedRoot and externalRoot are the warehouse's URIs. They differ only in Hive 4.
	managedRoot, externalRoot string

	databases    map[string]*api.Database
	tables       map[string]*table        // by full name
	functions    map[string]*api.Function // by full name
	transactions []*Transaction
	clock        int32 // in seconds. It ticks at every use, so that a later change has a later time.
}

type table struct {
	*api.Table
	columnStatistics columnStatistics
	partitions       map[string]*partition // by name
	// hasStrandedStatistics is set if a rename has left the partitions' column statistics under the old name.
	hasStrandedStatistics bool
}

type partition struct {
	*api.Partition
	columnStatistics columnStatistics
}

func newStore(version Version, dir string) *store {
	const startOf2024 = 1_704_067_200
	root := "file:/" + strings.TrimPrefix(filepath.ToSlash(dir), "/")
	s := &store{version: version, managedRoot: root, externalRoot: root, tables: map[string]*table{}, clock: startOf2024}
	if version == Hive4 {
		s.managedRoot += "/managed"
		s.externalRoot += "/external"
	}
	s.functions = map[string]*api.Function{}
	s.databases = map[string]*api.Database{"default": {Name: "default", LocationUri: s.externalRoot}}
	return s
}

func (s *store) now() int32 {
	s.clock++
	return s.clock
}

// stamp sets the time of the last change, unless the client has kept one.
func (s *store) stamp(parameters map[string]string) map[string]string {
	const key = "transient_lastDdlTime"
	stamped := map[string]string{key: fmt.Sprint(s.now())}
	maps.Copy(stamped, parameters)
	return stamped
}

func fullName(database, name string) string { return strings.ToLower(database + "." + name) }

func (s *store) database(name string) (*api.Database, error) {
	database := s.databases[strings.ToLower(name)]
	if database == nil {
		return nil, &api.NoSuchObjectException{Message: name}
	}
	return database, nil
}

func (s *store) table(database, name string) (*table, error) {
	found := s.tables[fullName(database, name)]
	if found == nil {
		return nil, &api.NoSuchObjectException{Message: fullName(database, name) + " table not found"}
	}
	return found, nil
}

// tablesIn is sorted by name.
func (s *store) tablesIn(database string) []*table {
	var tables []*table
	for _, name := range slices.Sorted(maps.Keys(s.tables)) {
		if strings.EqualFold(s.tables[name].DbName, database) {
			tables = append(tables, s.tables[name])
		}
	}
	return tables
}

func isTrue(value string) bool { return strings.EqualFold(value, "true") }

func invalidOperation(format string, args ...any) error {
	return &api.InvalidOperationException{Message: fmt.Sprintf(format, args...)}
}

// clone copies a generated struct through its wire form.
func clone[T any, P pointerTo[T]](original P) P {
	data, err := thrift.NewTSerializer().Write(context.Background(), original)
	if err != nil {
		panic(err)
	}
	copied := P(new(T))
	if err := thrift.NewTDeserializer().Read(context.Background(), copied, data); err != nil {
		panic(err)
	}
	return copied
}

// localPath is empty for a location on another file system, which the metastore then leaves alone.
func localPath(uri string) string {
	path, isLocal := strings.CutPrefix(uri, "file:")
	switch {
	case !isLocal:
		return ""
	case filepath.VolumeName(strings.TrimPrefix(path, "/")) != "":
		return strings.TrimPrefix(path, "/")
	default:
		return path
	}
}

func folderExists(uri string) bool {
	_, err := os.Stat(localPath(uri))
	return err == nil
}

func makeFolder(uri string) error {
	if localPath(uri) == "" {
		return nil
	}
	if err := os.MkdirAll(localPath(uri), 0o777); err != nil {
		return &api.MetaException{Message: uri + " is not a directory or unable to create one"}
	}
	return nil
}

func moveFolder(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(localPath(to)), 0o777); err != nil {
		return err
	}
	return os.Rename(localPath(from), localPath(to))
}

var errStrandedStatistics = &api.MetaException{Message: "One or more instances could not be deleted"}

// errDeleteData keeps tests from deleting files by mistake: minihive never asks a metastore to.
var errDeleteData = &api.MetaException{Message: "the test metastore deletes no data"}
