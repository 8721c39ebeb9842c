package hms

import (
	"strings"

	api "github.com/beltran/gohive/hive_metastore"

	"github.com/minihive/minihive/internal/model/meta"
)

// The types of table.
const (
	managedType          = "MANAGED_TABLE"
	externalType         = "EXTERNAL_TABLE"
	viewType             = "VIRTUAL_VIEW"
	materializedViewType = "MATERIALIZED_VIEW"
	indexType            = "INDEX_TABLE"
)

// The parameters that say who owns a table's files.
const (
	externalKey   = "EXTERNAL"
	translatedKey = "TRANSLATED_TO_EXTERNAL"
	purgeKey      = "external.table.purge"
)

func isTrue(value string) bool { return strings.EqualFold(value, "true") }

func isExternal(raw *api.Table) bool {
	return raw.TableType == externalType || isTrue(raw.Parameters[externalKey])
}

// isTranslated reports whether an external table stands for a managed one. Hive 4 stores every managed table that is
// not transactional in this way, and deletes its files when it is dropped.
func isTranslated(parameters map[string]string) bool {
	return isTrue(parameters[translatedKey]) && isTrue(parameters[purgeKey])
}

func decodeKind(raw *api.Table) meta.TableKind {
	switch {
	case raw.TableType == viewType:
		return meta.View
	case isExternal(raw) && !isTranslated(raw.Parameters):
		return meta.External
	default:
		return meta.Managed
	}
}

// encodeOwnership is the inverse of decodeKind, for a table that is not a view.
func encodeOwnership(raw *api.Table, table *meta.Table) {
	setExternal(raw, table.Kind == meta.External || isTranslated(table.Properties))
	if mark, marked := table.Properties[translatedKey]; marked {
		raw.Parameters[translatedKey] = mark
	}
}

// changeOwnership makes a managed table external, or the reverse. It ends a translation, which would decide otherwise.
func changeOwnership(raw *api.Table, kind meta.TableKind) {
	setExternal(raw, kind == meta.External)
	if isTrue(raw.Parameters[translatedKey]) {
		delete(raw.Parameters, translatedKey)
		delete(raw.Parameters, purgeKey)
	}
}

// setExternal changes both the parameter and the type, since each version of Hive goes by one of them somewhere.
func setExternal(raw *api.Table, external bool) {
	switch {
	case external == isExternal(raw):
	case external:
		raw.Parameters[externalKey] = "TRUE"
		if raw.TableType == managedType {
			raw.TableType = externalType
		}
	default:
		delete(raw.Parameters, externalKey)
		if raw.TableType == externalType {
			raw.TableType = managedType
		}
	}
}
