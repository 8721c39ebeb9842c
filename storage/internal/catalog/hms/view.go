package hms

import (
	"cmp"
	"encoding/json"
	"hash/crc32"
	"strconv"

	api "github.com/beltran/gohive/hive_metastore"

	"github.com/minihive/minihive/internal/model/meta"
)

// The parameters of a view that minihive made. Other engines keep them when they replace the view's query, so the
// checksum of the expanded text tells whether they still hold.
const (
	ownViewKey      = "minihive.view."
	viewDatabaseKey = ownViewKey + "database"
	viewSourcesKey  = ownViewKey + "sources"
	viewChecksumKey = ownViewKey + "checksum"
)

// The parameters of a view that Spark made.
const (
	sparkViewKey      = "view."
	sparkNamespaceKey = sparkViewKey + "catalogAndNamespace."
	sparkDatabaseKey  = sparkViewKey + "default.database" // before Spark 3
)

func decodeView(view *meta.Table, raw *api.Table) {
	database := take(view.Properties, viewDatabaseKey)
	sources := take(view.Properties, viewSourcesKey)
	checksum := take(view.Properties, viewChecksumKey)
	sparkDatabase := sparkViewDatabase(raw.Parameters)

	// The first release stored no checksum, and the same text twice.
	isFirstRelease := checksum == "" && database != "" && raw.ViewExpandedText == raw.ViewOriginalText
	if sparkDatabase != "" || !isFirstRelease && checksum != checksumOf(raw.ViewExpandedText) {
		view.ViewText = cmp.Or(raw.ViewExpandedText, raw.ViewOriginalText)
		view.ViewDatabase = sparkDatabase
		return
	}
	view.ViewText = raw.ViewOriginalText
	view.ViewDatabase = database
	if json.Unmarshal([]byte(sources), &view.ViewSources) != nil {
		view.ViewSources = nil // it reads no table
	}
}

// sparkViewDatabase is the database that was current when Spark made a view. Spark does not qualify the view's tables.
func sparkViewDatabase(parameters map[string]string) string {
	catalog, database := parameters[sparkNamespaceKey+"part.0"], parameters[sparkNamespaceKey+"part.1"]
	switch catalog {
	case "":
		return parameters[sparkDatabaseKey]
	case "spark_catalog":
		return database
	default: // not this metastore, so the name must match none of its databases
		return catalog + "." + database
	}
}

func checksumOf(text string) string {
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(text))), 16)
}

// encodeView stores a view's query, if that is new. A decoded view has no expanded text.
func encodeView(raw *api.Table, old, view *meta.Table) {
	if view.ViewText == old.ViewText && view.ViewExpandedText == "" {
		return
	}
	raw.ViewOriginalText = view.ViewText
	raw.ViewExpandedText = cmp.Or(view.ViewExpandedText, view.ViewText)
	if sparkViewDatabase(raw.Parameters) != "" {
		deleteByPrefix(raw.Parameters, sparkViewKey)
		deleteByPrefix(raw.Parameters, sparkSchemaKey)
	}
	deleteByPrefix(raw.Parameters, ownViewKey)
	raw.Parameters[viewChecksumKey] = checksumOf(raw.ViewExpandedText)
	if view.ViewDatabase != "" {
		raw.Parameters[viewDatabaseKey] = view.ViewDatabase
	}
	if len(view.ViewSources) > 0 {
		sources, _ := json.Marshal(view.ViewSources) // strings always marshal
		raw.Parameters[viewSourcesKey] = string(sources)
	}
}
