package ddl

import (
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
)

const purgeProperty = "external.table.purge"

// defaultProperties are those that the settings give every new table.
func defaultProperties(env *access.Env) map[string]string {
	defaults := map[string]string{}
	for _, pair := range conf.DefaultTableProperties.Get(env.Settings) {
		if key, value, ok := strings.Cut(pair, "="); ok {
			defaults[key] = value
		}
	}
	return defaults
}

// applyProperties acts on the properties that Hive gives a meaning, and that a Table keeps elsewhere or not at all.
func applyProperties(env *access.Env, table *meta.Table, node *ast.Node) {
	if comment, set := table.Properties["comment"]; set {
		table.Comment = comment
		delete(table.Properties, "comment")
	}
	external, set := table.Properties["EXTERNAL"]
	if set && (table.Kind == meta.Managed || table.Kind == meta.External) {
		if strings.EqualFold(external, "true") {
			table.Kind = meta.External
		} else {
			table.Kind = meta.Managed
		}
		delete(table.Properties, "EXTERNAL")
	}
	if node.Has(ast.Transactional) {
		table.Properties[meta.TransactionalKey] = "true"
	}
	if env.Settings.Metastore() != "" {
		hideTransactional(table)
	}
}

// hideTransactional keeps other engines of a metastore from expecting ACID folders, where the files will be plain ones.
func hideTransactional(table *meta.Table) {
	if _, isSet := table.Properties[meta.TransactionalKey]; !isSet {
		return
	}
	if table.IsTransactional() {
		table.Properties[meta.OwnTransactionalKey] = "true"
	} else {
		delete(table.Properties, meta.OwnTransactionalKey)
	}
	delete(table.Properties, meta.TransactionalKey)
	delete(table.Properties, "transactional_properties")
}

// warnOfProperties names those in a list with which Hive would add, drop or delete something, and minihive does not.
func warnOfProperties(env *access.Env, table *meta.Table, list *ast.Node) {
	for _, pair := range list.List() {
		key := pair.Child(0).Value()
		value := pair.Child(1).Value()
		switch {
		case key == purgeProperty && strings.EqualFold(value, "true") && table.Kind == meta.External:
			warn(env, pair, "%s has no effect on DROP, which leaves the files of %s where they are", key, table.FullName())
		case key == "discover.partitions" && strings.EqualFold(value, "true") && len(table.PartitionKeys) > 0:
			warn(env, pair, "%s has no effect; run MSCK REPAIR TABLE %s to find new partitions", key, table.FullName())
		case key == "partition.retention.period":
			warn(env, pair, "%s has no effect: minihive drops no partition for its age", key)
		}
	}
}

// warnOfKeptFiles is for a DROP with which Hive would delete the files of an external table.
func (c *command) warnOfKeptFiles(table *meta.Table) {
	if !table.OwnsFiles() && table.Kind != meta.View && strings.EqualFold(table.Properties[purgeProperty], "true") {
		warn(c.env, c.node, "the files of %s stay in %s, although it has %s=true", table.FullName(), table.Location, purgeProperty)
	}
}

func unsetProperties(env *access.Env, table *meta.Table, change *ast.Node) error {
	table.Properties = table.ShownProperties()
	for _, pair := range change.Child(0).List() {
		key := pair.Child(0).Value()
		if _, set := table.Properties[key]; !set && !change.Has(ast.IfExists) {
			return diag.At(pair.Pos, "%s has no property %s", table.FullName(), key).Hint("add IF EXISTS")
		}
		delete(table.Properties, key)
	}
	if table.Kind == meta.External && table.Properties["EXTERNAL"] == "" {
		return diag.At(change.Pos, "EXTERNAL cannot be unset").Hint("set it to FALSE to make the table a managed one")
	}
	table.Comment = ""
	applyProperties(env, table, change)
	return nil
}
