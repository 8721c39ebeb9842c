package metastoretest

import (
	"slices"
	"strings"

	api "github.com/beltran/gohive/hive_metastore"
)

func isAsked(environment *api.EnvironmentContext, option string) bool {
	return environment != nil && environment.Properties[option] == "true"
}

func (s *store) alterTable(
	a *api.ThriftHiveMetastoreAlterTableWithEnvironmentContextArgs, _ *api.ThriftHiveMetastoreAlterTableWithEnvironmentContextResult,
) error {
	stored, err := s.table(a.Dbname, a.TblName)
	if err != nil {
		return invalidOperation("table %s.%s doesn't exist", a.Dbname, a.TblName)
	}
	altered := a.NewTbl_
	if err := s.checkAlteration(stored.Table, altered); err != nil {
		return err
	}
	cascade := isAsked(a.EnvironmentContext, "CASCADE") && len(stored.PartitionKeys) > 0
	if cascade && s.version == Hive2 && sameColumns(stored.Sd.Cols, altered.Sd.Cols) {
		return nil // it stores nothing at all
	}
	if isRename(stored.Table, altered) {
		if err := s.rename(stored, altered); err != nil {
			return err
		}
	}

	altered.Parameters = s.stamp(altered.Parameters)
	if !isAsked(a.EnvironmentContext, "DO_NOT_UPDATE_STATS") && len(stored.PartitionKeys) == 0 {
		recountFiles(altered.Parameters, altered.Sd.Location)
	}
	stored.columnStatistics.dropChanged(altered.Sd.Cols, altered.Parameters)
	for _, p := range stored.partitions {
		p.DbName, p.TableName = altered.DbName, altered.TableName
		if cascade {
			p.Sd.Cols = altered.Sd.Cols
			p.columnStatistics.dropChanged(altered.Sd.Cols, p.Parameters)
		}
	}
	delete(s.tables, fullName(stored.DbName, stored.TableName))
	altered.CreateTime = stored.CreateTime
	stored.Table = altered
	s.put(stored)
	return nil
}

func isRename(old, altered *api.Table) bool {
	return fullName(old.DbName, old.TableName) != fullName(altered.DbName, altered.TableName)
}

func sameColumns(a, b []*api.FieldSchema) bool {
	return slices.EqualFunc(a, b, (*api.FieldSchema).Equals)
}

func (s *store) checkAlteration(old, altered *api.Table) error {
	if _, err := s.database(altered.DbName); err != nil {
		return invalidOperation("Database %s does not exist", altered.DbName)
	}
	if isRename(old, altered) && s.tables[fullName(altered.DbName, altered.TableName)] != nil {
		return invalidOperation("new table %s.%s already exists", altered.DbName, altered.TableName)
	}
	if old.TableType == viewType {
		return nil
	}
	sameName := func(a, b *api.FieldSchema) bool { return a.Name == b.Name }
	if !slices.EqualFunc(old.PartitionKeys, altered.PartitionKeys, sameName) {
		return invalidOperation("partition keys can not be changed.")
	}
	for i := range min(len(old.Sd.Cols), len(altered.Sd.Cols)) {
		if column := altered.Sd.Cols[i]; !isCompatible(old.Sd.Cols[i].Type, column.Type) {
			return invalidOperation(
				"The following columns have types incompatible with the existing columns in their respective positions :\n%s", column.Name)
		}
	}
	return nil
}

// isCompatible reports whether a column may change its type: to a wider number, or to text.
func isCompatible(from, to string) bool {
	if from == to {
		return true
	}
	from, _, _ = strings.Cut(from, "(")
	to, _, _ = strings.Cut(to, "(")
	texts := []string{"string", "varchar", "char"}
	numbers := []string{"tinyint", "smallint", "int", "bigint", "decimal", "float", "double"}
	if slices.Contains(texts, to) {
		return slices.Contains(slices.Concat(texts, numbers, []string{"date", "timestamp"}), from)
	}
	return slices.Contains(numbers, from) && slices.Index(numbers, from) <= slices.Index(numbers, to)
}

// rename deals with the folder and the partitions' statistics. Before Hive 4, the statistics follow only a managed table
// that is given no new location.
func (s *store) rename(stored *table, renamed *api.Table) error {
	statisticsFollow := s.version == Hive4 || !isExternal(stored.Table) && renamed.Sd.Location == stored.Sd.Location
	if err := s.moveOnRename(stored, renamed); err != nil {
		return err
	}
	for _, p := range stored.partitions {
		if !statisticsFollow && len(p.columnStatistics) > 0 {
			p.columnStatistics = nil
			stored.hasStrandedStatistics = true
		}
	}
	return nil
}

// folderAfterRename is where the metastore itself moves a renamed table's folder. It is empty if the folder stays.
func (s *store) folderAfterRename(old, renamed *api.Table) string {
	source := s.databases[old.DbName]
	target := s.databases[strings.ToLower(renamed.DbName)]
	name := strings.ToLower(renamed.TableName)
	switch {
	case s.version == Hive4 && isTranslated(old) && isTranslated(renamed):
		return target.LocationUri + "/" + name
	case old.TableType == viewType, isExternal(old):
		return ""
	case renamed.Sd.Location != old.Sd.Location && renamed.Sd.Location != "":
		return ""
	case !strings.EqualFold(old.Sd.Location, s.managedFolder(source)+"/"+old.TableName):
		return ""
	default:
		return s.managedFolder(target) + "/" + name
	}
}

func (s *store) moveOnRename(stored *table, renamed *api.Table) error {
	from := stored.Sd.Location
	to := s.folderAfterRename(stored.Table, renamed)
	if to == "" {
		return nil
	}
	if folderExists(to) {
		return invalidOperation("New location for this table %s.%s already exists : %s", renamed.DbName, renamed.TableName, to)
	}
	renamed.Sd.Location = to
	if !folderExists(from) {
		return nil
	}
	if err := moveFolder(from, to); err != nil {
		return invalidOperation("Alter Table operation failed to move data due to: '%v'", err)
	}
	for _, p := range stored.partitions {
		p.Sd.Location = strings.ReplaceAll(p.Sd.Location, from, to)
	}
	return nil
}
