package metastoretest

import (
	"cmp"
	"slices"
	"strings"

	api "github.com/beltran/gohive/hive_metastore"
)

const (
	managedType  = "MANAGED_TABLE"
	externalType = "EXTERNAL_TABLE"
	viewType     = "VIRTUAL_VIEW"

	externalKey   = "EXTERNAL"
	translatedKey = "TRANSLATED_TO_EXTERNAL"
)

func isExternal(t *api.Table) bool   { return isTrue(t.Parameters[externalKey]) }
func isTranslated(t *api.Table) bool { return isExternal(t) && isTrue(t.Parameters[translatedKey]) }

func (s *store) getAllTables(a *api.ThriftHiveMetastoreGetAllTablesArgs, r *api.ThriftHiveMetastoreGetAllTablesResult) error {
	r.Success = []string{}
	for _, table := range s.tablesIn(a.DbName) {
		r.Success = append(r.Success, table.TableName)
	}
	return nil
}

// checkCapabilities hides insert-only tables from a client that has not said that it knows them.
func (s *store) checkCapabilities(table *table, client *api.ClientCapabilities) error {
	isInsertOnly := strings.EqualFold(table.Parameters["transactional_properties"], "insert_only")
	knows := client != nil && slices.Contains(client.Values, api.ClientCapability_INSERT_ONLY_TABLES)
	if s.version != Hive2 && isInsertOnly && !knows {
		return &api.MetaException{Message: "Your client does not appear to support insert-only tables."}
	}
	return nil
}

func (s *store) getTable(a *api.ThriftHiveMetastoreGetTableArgs, r *api.ThriftHiveMetastoreGetTableResult) error {
	table, err := s.table(a.Dbname, a.TblName)
	if err != nil {
		return err
	}
	r.Success = table.Table
	return s.checkCapabilities(table, nil)
}

func (s *store) getTableReq(a *api.ThriftHiveMetastoreGetTableReqArgs, r *api.ThriftHiveMetastoreGetTableReqResult) error {
	table, err := s.table(a.Req.DbName, a.Req.TblName)
	if err != nil {
		return err
	}
	r.Success = &api.GetTableResult_{Table: table.Table}
	return s.checkCapabilities(table, a.Req.Capabilities)
}

func (s *store) getTableObjectsByNameReq(
	a *api.ThriftHiveMetastoreGetTableObjectsByNameReqArgs, r *api.ThriftHiveMetastoreGetTableObjectsByNameReqResult,
) error {
	if _, err := s.database(a.Req.DbName); err != nil {
		return &api.UnknownDBException{Message: "Could not find database " + a.Req.DbName}
	}
	r.Success = &api.GetTablesResult_{}
	for _, name := range a.Req.TblNames {
		table := s.tables[fullName(a.Req.DbName, name)]
		if table == nil {
			continue
		}
		if err := s.checkCapabilities(table, a.Req.Capabilities); err != nil {
			return err
		}
		r.Success.Tables = append(r.Success.Tables, table.Table)
	}
	return nil
}

func (s *store) createTable(a *api.ThriftHiveMetastoreCreateTableArgs, _ *api.ThriftHiveMetastoreCreateTableResult) error {
	raw := a.Tbl
	database, err := s.database(raw.DbName)
	if err != nil {
		return &api.InvalidObjectException{Message: "database " + raw.DbName + " does not exist"}
	}
	if s.tables[fullName(raw.DbName, raw.TableName)] != nil {
		return &api.AlreadyExistsException{Message: "Table " + raw.TableName + " already exists"}
	}
	raw.CreateTime = s.now()
	raw.Parameters = s.stamp(raw.Parameters)
	if s.version == Hive4 && raw.TableType == managedType {
		if err := translate(raw); err != nil {
			return err
		}
	}
	if raw.TableType != viewType {
		raw.Sd.Location = cmp.Or(raw.Sd.Location, database.LocationUri+"/"+strings.ToLower(raw.TableName))
		if err := makeFolder(raw.Sd.Location); err != nil {
			return err
		}
	}
	if raw.TableType != viewType && len(raw.PartitionKeys) == 0 {
		recountFiles(raw.Parameters, raw.Sd.Location)
	}
	s.put(&table{Table: raw, partitions: map[string]*partition{}})
	return nil
}

// translate is what Hive 4 does to a new managed table from a client that declares no processor capabilities.
func translate(raw *api.Table) error {
	if isTrue(raw.Parameters["transactional"]) {
		return &api.MetaException{Message: "Processor has no capabilities, cannot create an ACID table."}
	}
	raw.Parameters[externalKey] = "TRUE"
	raw.Parameters[translatedKey] = "TRUE"
	raw.Parameters["external.table.purge"] = "TRUE"
	return nil
}

// put stores a table. Its parameter decides whether it is external, whatever its type says.
func (s *store) put(t *table) {
	t.DbName = strings.ToLower(t.DbName)
	t.TableName = strings.ToLower(t.TableName)
	switch {
	case t.TableType == managedType && isExternal(t.Table):
		t.TableType = externalType
	case t.TableType == externalType && !isExternal(t.Table):
		t.TableType = managedType
	}
	s.tables[fullName(t.DbName, t.TableName)] = t
}

func (s *store) dropTable(a *api.ThriftHiveMetastoreDropTableArgs, _ *api.ThriftHiveMetastoreDropTableResult) error {
	table, err := s.table(a.Dbname, a.Name)
	switch {
	case err != nil:
		return err
	case a.DeleteData:
		return errDeleteData
	case table.hasStrandedStatistics:
		return errStrandedStatistics
	}
	delete(s.tables, fullName(a.Dbname, a.Name))
	return nil
}
