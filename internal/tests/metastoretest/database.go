package metastoretest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	api "github.com/beltran/gohive/hive_metastore"
)

func (s *store) getAllDatabases(_ *api.ThriftHiveMetastoreGetAllDatabasesArgs, r *api.ThriftHiveMetastoreGetAllDatabasesResult) error {
	r.Success = slices.Collect(maps.Keys(s.databases))
	return nil
}

func (s *store) getDatabase(a *api.ThriftHiveMetastoreGetDatabaseArgs, r *api.ThriftHiveMetastoreGetDatabaseResult) (err error) {
	r.Success, err = s.database(a.Name)
	return err
}

func (s *store) createDatabase(a *api.ThriftHiveMetastoreCreateDatabaseArgs, _ *api.ThriftHiveMetastoreCreateDatabaseResult) error {
	database := a.Database
	database.Name = strings.ToLower(database.Name)
	if s.databases[database.Name] != nil {
		return &api.AlreadyExistsException{Message: "Database " + database.Name + " already exists"}
	}
	database.LocationUri = cmp.Or(database.LocationUri, s.externalRoot+"/"+database.Name+".db")
	if err := makeFolder(database.LocationUri); err != nil {
		return err
	}
	s.databases[database.Name] = database
	return nil
}

func (s *store) alterDatabase(a *api.ThriftHiveMetastoreAlterDatabaseArgs, _ *api.ThriftHiveMetastoreAlterDatabaseResult) error {
	database, err := s.database(a.Dbname)
	if err != nil {
		return err
	}
	database.Parameters = a.Db.Parameters
	database.Description = cmp.Or(a.Db.Description, database.Description)
	database.LocationUri = cmp.Or(a.Db.LocationUri, database.LocationUri)
	return nil
}

func (s *store) dropDatabase(a *api.ThriftHiveMetastoreDropDatabaseArgs, _ *api.ThriftHiveMetastoreDropDatabaseResult) error {
	database, err := s.database(a.Name)
	if err != nil {
		return err
	}
	tables := s.tablesIn(database.Name)
	switch {
	case a.DeleteData:
		return errDeleteData
	case len(tables) > 0 && !a.Cascade:
		return invalidOperation("Database %s is not empty. One or more tables exist.", database.Name)
	case slices.ContainsFunc(tables, func(t *table) bool { return t.hasStrandedStatistics }):
		return errStrandedStatistics
	}
	for _, table := range tables {
		delete(s.tables, fullName(table.DbName, table.TableName))
	}
	delete(s.databases, database.Name)
	return nil
}

// managedFolder is where a database's managed tables go. Hive 4 keeps them apart from its location.
func (s *store) managedFolder(database *api.Database) string {
	switch {
	case s.version != Hive4:
		return database.LocationUri
	case database.Name == "default":
		return s.managedRoot
	default:
		return s.managedRoot + "/" + database.Name + ".db"
	}
}
