package warehouse_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var (
	modelSeed = flag.Uint64("seed", 1, "the first seed of TestRandomStatements")
	modelRuns = flag.Uint64("runs", 3, "how many seeds TestRandomStatements tries")
)

// TestRandomStatements runs random DDL, writes and ANALYZE on tables that share folders, directly and through links, and
// whose partitions differ in format. After each step every table must have the rows of a model, by scan and by statistics.
func TestRandomStatements(t *testing.T) {
	const steps = 80
	for seed := *modelSeed; seed < *modelSeed+*modelRuns; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			m := &model{client: connect(t, t.TempDir()).reconnect(), random: rand.New(rand.NewPCG(seed, 0)), tables: map[string]*modelTable{}}
			m.folders = map[string]*modelFolder{}
			defer func() {
				if t.Failed() {
					t.Logf("repeat with -seed %d -runs 1:\n%s", seed, strings.Join(m.log, ";\n"))
				}
			}()
			for range steps {
				m.step()
				m.verify()
				if t.Failed() {
					return
				}
			}
		})
	}
}

type model struct {
	*client
	random  *rand.Rand
	tables  map[string]*modelTable
	folders map[string]*modelFolder // by path, without links
	counter int
	log     []string
}

type modelFolder struct {
	format string
	ids    []int
}

type modelTable struct {
	name, root, format string
	managed, keyed     bool
	partitions         map[int]modelPartition // a table without keys has only partition 0
}

type modelPartition struct {
	folder string // where its files are
	link   string // the link in its usual place, if it is one
}

func pick[T any](m *model, choices ...T) T { return choices[m.random.IntN(len(choices))] }

func (m *model) next() int {
	m.counter++
	return m.counter
}

// attempt runs a statement that clears or moves folders. It must be refused exactly if others have files there too.
func (m *model) attempt(statement string, shared bool) bool {
	m.log = append(m.log, statement)
	_, err := m.try(statement)
	if shared != (err != nil) || err != nil && !strings.Contains(err.Error(), "refusing") {
		m.t.Errorf("%s: others use its folders: %t, but the error is %v", statement, shared, err)
	}
	return err == nil
}

func (m *model) do(statement string) { m.attempt(statement, false) }

// isShared reports whether a folder, or one inside it, belongs to anything but the given partitions of table.
func (m *model) isShared(folder string, table *modelTable, keys ...int) bool {
	for _, other := range m.tables {
		for key, partition := range other.partitions {
			inside := partition.folder == folder || filepath.Dir(partition.folder) == folder
			if inside && (other != table || !slices.Contains(keys, key)) {
				return true
			}
		}
		// The folder is a partition's usual one, in a table that is not this one.
		if other != table && other.keyed && filepath.Dir(folder) == other.root {
			return true
		}
	}
	return false
}

func (m *model) folder(path, format string) *modelFolder {
	if m.folders[path] == nil {
		m.folders[path] = &modelFolder{format: format}
	}
	return m.folders[path]
}

// usedFolder returns one that holds, or will hold, files of a format.
func (m *model) usedFolder(format string) (string, bool) {
	var paths []string
	for _, table := range m.tables {
		for _, partition := range table.partitions {
			if m.folders[partition.folder].format == format {
				paths = append(paths, partition.folder)
			}
		}
	}
	if len(paths) == 0 {
		return "", false
	}
	slices.Sort(paths)
	return pick(m, paths...), true
}

func (m *model) step() {
	name := pick(m, "a", "b", "c", "d")
	table := m.tables[name]
	if table == nil {
		m.create(name)
		return
	}
	key := 0
	if table.keyed {
		key = 1 + m.random.IntN(3)
	}
	actions := []func(*modelTable, int){
		m.insert, m.insert, m.insert, m.overwrite, m.overwrite, m.load, m.analyze, m.analyze, m.analyze,
		m.truncate, m.addPartition, m.addPartition, m.dropPartition, m.changeFormat, m.rename, m.drop,
	}
	pick(m, actions...)(table, key)
}

func (m *model) create(name string) {
	table := &modelTable{name: name, format: pick(m, "TEXTFILE", "PARQUET"), partitions: map[int]modelPartition{}}
	table.managed = m.random.IntN(2) == 0
	table.keyed = m.random.IntN(3) > 0
	table.root = m.path("warehouse/" + name)
	statement := "CREATE TABLE " + name + " (id INT)"
	if table.keyed {
		statement += " PARTITIONED BY (k INT)"
	}
	statement += " STORED AS " + table.format
	if !table.managed {
		table.root = m.path(fmt.Sprint("lake/", m.next()))
		if shared, found := m.usedFolder(table.format); found && !table.keyed {
			table.root = shared
		}
		statement = strings.Replace(statement, "TABLE", "EXTERNAL TABLE", 1) + " LOCATION '" + m.perhapsLink(table.root) + "'"
	}
	m.do(statement)
	m.tables[name] = table
	if !table.keyed {
		m.folder(table.root, table.format)
		table.partitions[0] = modelPartition{folder: table.root}
	}
}

// perhapsLink sometimes returns a new link to a folder that exists, and else the folder.
func (m *model) perhapsLink(folder string) string {
	link := m.path(fmt.Sprint("link", m.next()))
	if m.folders[folder] != nil && m.random.IntN(2) == 0 && os.Symlink(folder, link) == nil {
		return link
	}
	return folder
}

func (table *modelTable) spec(key int) string {
	if !table.keyed {
		return table.name
	}
	return fmt.Sprintf("%s PARTITION (k=%d)", table.name, key)
}

func (table *modelTable) usualFolder(key int) string {
	return filepath.Join(table.root, fmt.Sprint("k=", key))
}

// target returns the folder that a write goes to, or false if files of another format are left in it.
func (m *model) target(table *modelTable, key int) (string, bool) {
	if partition, exists := table.partitions[key]; exists {
		return partition.folder, true
	}
	left := m.folders[table.usualFolder(key)]
	return table.usualFolder(key), left == nil || left.format == table.format
}

func (m *model) write(table *modelTable, key int, path string, id int) {
	folder := m.folder(path, table.format)
	folder.ids = append(folder.ids, id)
	if _, exists := table.partitions[key]; !exists {
		table.partitions[key] = modelPartition{folder: path}
	}
}

func (m *model) insert(table *modelTable, key int) {
	path, ok := m.target(table, key)
	if !ok {
		return
	}
	id := m.next()
	if table.keyed && m.random.IntN(2) == 0 {
		m.do(fmt.Sprintf("INSERT INTO %s VALUES (%d, %d)", table.name, id, key))
	} else {
		m.do(fmt.Sprintf("INSERT INTO %s VALUES (%d)", table.spec(key), id))
	}
	m.write(table, key, path, id)
}

func (m *model) load(table *modelTable, key int) {
	path, ok := m.target(table, key)
	if !ok {
		return
	}
	format := table.format
	if folder := m.folders[path]; folder != nil {
		format = folder.format
	}
	id := m.next()
	m.do(fmt.Sprintf("INSERT OVERWRITE DIRECTORY '${dir}/in' STORED AS %s SELECT %d AS id", format, id))
	m.do("LOAD DATA " + pick(m, "LOCAL", "") + " INPATH '${dir}/in' INTO TABLE " + table.spec(key))
	m.write(table, key, path, id)
}

func (m *model) overwrite(table *modelTable, key int) {
	path, _ := m.target(table, key)
	id := m.next()
	if m.attempt(fmt.Sprintf("INSERT OVERWRITE TABLE %s VALUES (%d)", table.spec(key), id), m.isShared(path, table, key)) {
		delete(m.folders, path)
		m.write(table, key, path, id)
	}
}

func (m *model) truncate(table *modelTable, key int) {
	partition, exists := table.partitions[key]
	if exists && m.attempt("TRUNCATE TABLE "+table.spec(key)+" FORCE", m.isShared(partition.folder, table, key)) {
		m.folders[partition.folder].ids = nil
	}
}

func (m *model) analyze(table *modelTable, key int) {
	subject := table.name
	if _, exists := table.partitions[key]; exists && m.random.IntN(2) == 0 {
		subject = table.spec(key)
	}
	m.do("ANALYZE TABLE " + subject + " COMPUTE STATISTICS " + pick(m, "", "NOSCAN", "FOR COLUMNS", "FOR COLUMNS"))
}

func (m *model) addPartition(table *modelTable, key int) {
	_, exists := table.partitions[key]
	shared, found := m.usedFolder(table.format)
	usual := table.usualFolder(key)
	if exists || !found || m.folders[usual] != nil {
		return
	}
	statement := fmt.Sprintf("ALTER TABLE %s ADD PARTITION (k=%d)", table.name, key)
	partition := modelPartition{folder: shared}
	if m.random.IntN(2) == 0 && os.Symlink(shared, usual) == nil {
		m.log = append(m.log, "-- "+usual+" links to "+shared)
		partition.link = usual
	} else {
		statement += " LOCATION '" + shared + "'"
	}
	m.do(statement)
	table.partitions[key] = partition
}

func (m *model) dropPartition(table *modelTable, key int) {
	partition, exists := table.partitions[key]
	if !exists || !table.keyed {
		return
	}
	statement := fmt.Sprintf("ALTER TABLE %s DROP PARTITION (k=%d)", table.name, key)
	if !m.attempt(statement, table.managed && m.isShared(partition.folder, table, key)) {
		return
	}
	delete(table.partitions, key)
	if partition.link != "" {
		check(m.t, os.RemoveAll(partition.link))
	} else if table.managed {
		delete(m.folders, partition.folder)
	}
}

func (m *model) changeFormat(table *modelTable, _ int) {
	if table.keyed {
		table.format = pick(m, "TEXTFILE", "PARQUET")
		m.do("ALTER TABLE " + table.name + " SET FILEFORMAT " + table.format)
	}
}

func (m *model) rename(table *modelTable, _ int) {
	name := pick(m, "a", "b", "c", "d")
	root := m.path("warehouse/" + name)
	if m.tables[name] != nil {
		return
	}
	// A link keeps its target's old path, so even the table's own links to its partitions stand in the way.
	var movable []int
	for key, partition := range table.partitions {
		if partition.link == "" {
			movable = append(movable, key)
		}
	}
	if !m.attempt("ALTER TABLE "+table.name+" RENAME TO "+name, table.managed && m.isShared(table.root, table, movable...)) {
		return
	}
	delete(m.tables, table.name)
	m.tables[name] = table
	table.name = name
	if !table.managed {
		return
	}
	moved := func(path string) string {
		if path == table.root || filepath.Dir(path) == table.root {
			return root + strings.TrimPrefix(path, table.root)
		}
		return path
	}
	for path, folder := range maps.Clone(m.folders) {
		delete(m.folders, path)
		m.folders[moved(path)] = folder
	}
	for key, partition := range table.partitions {
		table.partitions[key] = modelPartition{moved(partition.folder), moved(partition.link)}
	}
	table.root = root
}

func (m *model) drop(table *modelTable, _ int) {
	keys := slices.Collect(maps.Keys(table.partitions))
	doomed := []string{table.root}
	for _, partition := range table.partitions {
		if partition.link == "" {
			doomed = append(doomed, partition.folder)
		}
	}
	shared := table.managed && slices.ContainsFunc(doomed, func(path string) bool { return m.isShared(path, table, keys...) })
	if !m.attempt("DROP TABLE "+table.name, shared) {
		return
	}
	delete(m.tables, table.name)
	if table.managed {
		maps.DeleteFunc(m.folders, func(path string, _ *modelFolder) bool {
			return slices.Contains(doomed, path) || filepath.Dir(path) == table.root
		})
	}
}

func (m *model) verify() {
	for name, table := range m.tables {
		var all []int
		for key, partition := range table.partitions {
			ids := m.folders[partition.folder].ids
			all = append(all, ids...)
			if table.keyed {
				m.wantIDs(fmt.Sprintf("%s WHERE k = %d", name, key), ids)
			}
		}
		m.wantIDs(name, all)
	}
}

func (m *model) wantIDs(source string, ids []int) {
	ids = slices.Sorted(slices.Values(ids))
	var rows string
	for _, id := range ids {
		rows += fmt.Sprint(id, ";")
	}
	summary := "0 0 NULL NULL;"
	if len(ids) > 0 {
		summary = fmt.Sprintf("%d %[1]d %d %d;", len(ids), ids[0], ids[len(ids)-1])
	}
	m.want("SELECT id FROM "+source+" ORDER BY id", rows)
	m.want("SELECT count(*), count(id), min(id), max(id) FROM "+source, summary) // from statistics, where they are exact
	m.want("SELECT count(*) FROM "+source, fmt.Sprint(len(ids), ";"))
}
