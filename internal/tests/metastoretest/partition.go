package metastoretest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	api "github.com/beltran/gohive/hive_metastore"
)

// partitionName escapes as Hive's FileUtils.makePartName does.
func (t *table) partitionName(values []string) string {
	var name strings.Builder
	for i, value := range values {
		if i > 0 {
			name.WriteByte('/')
		}
		name.WriteString(t.PartitionKeys[i].Name + "=")
		for _, c := range value {
			if c < ' ' || strings.ContainsRune("\"#%'*/:=?\\\x7f{[]^", c) {
				fmt.Fprintf(&name, "%%%02X", c)
			} else {
				name.WriteRune(c)
			}
		}
	}
	return name.String()
}

// partitionNames returns at most limit names, in order. A negative limit is none.
func (t *table) partitionNames(limit int16) []string {
	names := slices.AppendSeq([]string{}, maps.Keys(t.partitions))
	slices.Sort(names)
	if limit >= 0 {
		return names[:min(len(names), int(limit))]
	}
	return names
}

func (t *table) partitionsNamed(names []string) []*api.Partition {
	found := []*api.Partition{}
	for _, name := range names {
		if p := t.partitions[name]; p != nil {
			found = append(found, p.Partition)
		}
	}
	return found
}

func (s *store) getPartitionNames(
	a *api.ThriftHiveMetastoreGetPartitionNamesArgs, r *api.ThriftHiveMetastoreGetPartitionNamesResult,
) error {
	r.Success = []string{} // also for a table that does not exist
	if table := s.tables[fullName(a.DbName, a.TblName)]; table != nil {
		r.Success = table.partitionNames(a.MaxParts)
	}
	return nil
}

func (s *store) getPartitionNamesPs(
	a *api.ThriftHiveMetastoreGetPartitionNamesPsArgs, r *api.ThriftHiveMetastoreGetPartitionNamesPsResult,
) error {
	table, err := s.table(a.DbName, a.TblName)
	if err != nil {
		return err
	}
	matches := func(wanted, value string) bool { return wanted == "" || wanted == value }
	r.Success = slices.DeleteFunc(table.partitionNames(-1), func(name string) bool {
		return !slices.EqualFunc(a.PartVals, table.partitions[name].Values[:len(a.PartVals)], matches)
	})
	return nil
}

func (s *store) getNumPartitionsByFilter(
	a *api.ThriftHiveMetastoreGetNumPartitionsByFilterArgs, r *api.ThriftHiveMetastoreGetNumPartitionsByFilterResult,
) error {
	table, err := s.table(a.DbName, a.TblName)
	if err != nil {
		return err
	}
	if a.Filter != "" {
		return &api.MetaException{Message: "the test metastore parses no filter"}
	}
	r.Success = new(int32(len(table.partitions)))
	return nil
}

func (s *store) getPartitions(a *api.ThriftHiveMetastoreGetPartitionsArgs, r *api.ThriftHiveMetastoreGetPartitionsResult) error {
	table, err := s.table(a.DbName, a.TblName)
	if err != nil {
		return err
	}
	r.Success = table.partitionsNamed(table.partitionNames(a.MaxParts))
	return nil
}

func (s *store) getPartitionsByNames(
	a *api.ThriftHiveMetastoreGetPartitionsByNamesArgs, r *api.ThriftHiveMetastoreGetPartitionsByNamesResult,
) error {
	table, err := s.table(a.DbName, a.TblName)
	if err != nil {
		return err
	}
	r.Success = table.partitionsNamed(slices.Compact(slices.Sorted(slices.Values(a.Names))))
	return nil
}

// getPartitionsWithSpecs always projects the values and the location. Those in the table's folder form a group.
func (s *store) getPartitionsWithSpecs(
	a *api.ThriftHiveMetastoreGetPartitionsWithSpecsArgs, r *api.ThriftHiveMetastoreGetPartitionsWithSpecsResult,
) error {
	table, err := s.table(a.Request.DbName, a.Request.TblName)
	if err != nil {
		return &api.MetaException{Message: err.Error()}
	}
	root := table.Sd.Location
	inside := &api.PartitionSpecWithSharedSD{Sd: descriptorAt(root)}
	outside := &api.PartitionListComposingSpec{}
	for _, p := range table.partitionsNamed(table.partitionNames(-1)) {
		if relative, isInside := strings.CutPrefix(p.Sd.Location, root); isInside {
			inside.Partitions = append(inside.Partitions, &api.PartitionWithoutSD{Values: p.Values, RelativePath: relative})
		} else {
			outside.Partitions = append(outside.Partitions, &api.Partition{Values: p.Values, Sd: descriptorAt(p.Sd.Location)})
		}
	}
	r.Success = &api.GetPartitionsResponse{
		PartitionSpec: []*api.PartitionSpec{{RootPath: root, SharedSDPartitionSpec: inside}, {PartitionList: outside}},
	}
	return nil
}

func descriptorAt(location string) *api.StorageDescriptor {
	return &api.StorageDescriptor{Location: location, SerdeInfo: &api.SerDeInfo{}}
}

func (s *store) addPartitionsReq(a *api.ThriftHiveMetastoreAddPartitionsReqArgs, r *api.ThriftHiveMetastoreAddPartitionsReqResult) error {
	table, err := s.table(a.Request.DbName, a.Request.TblName)
	if err != nil {
		return &api.InvalidObjectException{Message: "Unable to add partitions because database or table does not exist"}
	}
	added := map[string]*partition{}
	for _, raw := range a.Request.Parts {
		name := table.partitionName(raw.Values)
		switch {
		case added[name] != nil:
			return &api.MetaException{Message: "Duplicate partitions in the list: " + name}
		case table.partitions[name] != nil && a.Request.IfNotExists:
			continue
		case table.partitions[name] != nil:
			return &api.AlreadyExistsException{Message: "Partition already exists: " + name}
		}
		raw.Sd.Location = cmp.Or(raw.Sd.Location, table.Sd.Location+"/"+name)
		if err := makeFolder(raw.Sd.Location); err != nil {
			return err
		}
		raw.CreateTime = s.now()
		raw.Parameters = s.stamp(raw.Parameters)
		recountFiles(raw.Parameters, raw.Sd.Location)
		added[name] = &partition{Partition: raw}
	}
	maps.Copy(table.partitions, added)
	r.Success = &api.AddPartitionsResult_{}
	return nil
}

func (s *store) dropPartitionsReq(
	a *api.ThriftHiveMetastoreDropPartitionsReqArgs, r *api.ThriftHiveMetastoreDropPartitionsReqResult,
) error {
	table, err := s.table(a.Req.DbName, a.Req.TblName)
	if err != nil {
		return err
	}
	names := a.Req.Parts.Names
	switch {
	case a.Req.GetDeleteData():
		return errDeleteData
	case len(table.partitionsNamed(names)) < len(names): // the generated client never sends ifExists=true, its default
		return &api.NoSuchObjectException{Message: "Some partitions to drop are missing"}
	case table.hasStrandedStatistics:
		return errStrandedStatistics
	}
	for _, name := range names {
		delete(table.partitions, name)
	}
	r.Success = &api.DropPartitionsResult_{}
	return nil
}

func (s *store) alterPartitions(
	a *api.ThriftHiveMetastoreAlterPartitionsWithEnvironmentContextArgs,
	_ *api.ThriftHiveMetastoreAlterPartitionsWithEnvironmentContextResult,
) error {
	table, err := s.table(a.DbName, a.TblName)
	if err != nil {
		return invalidOperation("Unable to alter partitions because table or database does not exist.")
	}
	for _, raw := range a.NewParts_ {
		if name := table.partitionName(raw.Values); table.partitions[name] == nil {
			return invalidOperation("Alter partition operation failed: there is no %s", name)
		}
	}
	for _, raw := range a.NewParts_ {
		raw.Parameters = s.stamp(raw.Parameters)
		if !isAsked(a.EnvironmentContext, "DO_NOT_UPDATE_STATS") {
			recountFiles(raw.Parameters, raw.Sd.Location)
		}
		stored := table.partitions[table.partitionName(raw.Values)]
		stored.columnStatistics.dropChanged(raw.Sd.Cols, raw.Parameters)
		stored.Partition = raw
	}
	return nil
}

// renamePartition ignores the location that it is given. It moves the folder, unless the table is an external one.
func (s *store) renamePartition(a *api.ThriftHiveMetastoreRenamePartitionArgs, _ *api.ThriftHiveMetastoreRenamePartitionResult) error {
	table, err := s.table(a.DbName, a.TblName)
	if err != nil {
		return invalidOperation("Unable to alter partition because table or database does not exist.")
	}
	oldName := table.partitionName(a.PartVals)
	newName := table.partitionName(a.NewPart_.Values)
	stored := table.partitions[oldName]
	switch {
	case stored == nil:
		return invalidOperation("Unable to rename partition because old partition does not exist")
	case table.partitions[newName] != nil:
		return invalidOperation("Partition already exists: %s", newName)
	}
	location := stored.Sd.Location
	if !isExternal(table.Table) || s.version == Hive4 && isTranslated(table.Table) {
		location = table.Sd.Location + "/" + newName
		if err := movePartitionFolder(stored.Sd.Location, location); err != nil {
			return err
		}
	}
	stored.Partition = a.NewPart_
	stored.Sd.Location = location
	stored.Parameters = s.stamp(stored.Parameters)
	delete(table.partitions, oldName)
	table.partitions[newName] = stored
	return nil
}

func movePartitionFolder(from, to string) error {
	switch {
	case from == to || !folderExists(from):
		return nil
	case folderExists(to):
		return invalidOperation("New location for this table already exists : %s", to)
	default:
		return moveFolder(from, to)
	}
}
