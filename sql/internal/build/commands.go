package build

import (
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/sql/internal/grammar"
)

func commandActions() map[int]action {
	return map[int]action{
		grammar.HiveParserRULE_explain:            explain,
		grammar.HiveParserRULE_createDatabase:     makesWithOptions(ast.CreateDatabase),
		grammar.HiveParserRULE_dropDatabase:       makesWithOptions(ast.DropDatabase),
		grammar.HiveParserRULE_alterDatabase:      makesWithOptions(ast.AlterDatabase),
		grammar.HiveParserRULE_use:                makesWithOptions(ast.Use),
		grammar.HiveParserRULE_createTable:        makesWithOptions(ast.CreateTable),
		grammar.HiveParserRULE_likeTable:          makesWithOptions(ast.LikeTable),
		grammar.HiveParserRULE_likeFile:           makesWithOptions(ast.LikeFile),
		grammar.HiveParserRULE_columns:            makesWithOptions(ast.TabColList),
		grammar.HiveParserRULE_columnDefinition:   makesWithOptions(ast.TabCol),
		grammar.HiveParserRULE_notNull:            makesWithOptions(ast.NotNull),
		grammar.HiveParserRULE_defaultValue:       defaultValue,
		grammar.HiveParserRULE_partitionedBy:      makesWithOptions(ast.PartitionedBy),
		grammar.HiveParserRULE_bucketOrder:        makesWithOptions(ast.OrderBy),
		grammar.HiveParserRULE_as:                 makesWithOptions(ast.As),
		grammar.HiveParserRULE_delimited:          makesWithOptions(ast.RowFormat),
		grammar.HiveParserRULE_properties:         makesWithOptions(ast.Properties),
		grammar.HiveParserRULE_property:           makesWithOptions(ast.Property),
		grammar.HiveParserRULE_propertyKeys:       makesWithOptions(ast.Properties),
		grammar.HiveParserRULE_propertyKey:        makesWithOptions(ast.Property),
		grammar.HiveParserRULE_dropTable:          makesWithOptions(ast.DropTable),
		grammar.HiveParserRULE_truncateTable:      makesWithOptions(ast.TruncateTable),
		grammar.HiveParserRULE_createView:         makesWithOptions(ast.CreateView),
		grammar.HiveParserRULE_viewColumns:        makesWithOptions(ast.TabColList),
		grammar.HiveParserRULE_viewColumn:         makesWithOptions(ast.TabCol),
		grammar.HiveParserRULE_dropView:           makesWithOptions(ast.DropView),
		grammar.HiveParserRULE_alterView:          alterView,
		grammar.HiveParserRULE_viewChange:         makesRefusal(ast.Unsupported),
		grammar.HiveParserRULE_columnConstraint:   columnConstraint,
		grammar.HiveParserRULE_constraintOption:   constraintOption,
		grammar.HiveParserRULE_rename:             makesWithOptions(ast.Rename),
		grammar.HiveParserRULE_exchangePartition:  makesWithOptions(ast.ExchangePartition),
		grammar.HiveParserRULE_renamePartition:    makesWithOptions(ast.RenamePartition),
		grammar.HiveParserRULE_addColumns:         makesWithOptions(ast.AddColumns),
		grammar.HiveParserRULE_replaceColumns:     makesWithOptions(ast.ReplaceColumns),
		grammar.HiveParserRULE_changeColumn:       makesWithOptions(ast.ChangeColumn),
		grammar.HiveParserRULE_after:              makesWithOptions(ast.After),
		grammar.HiveParserRULE_setProperties:      makesWithOptions(ast.SetProperties),
		grammar.HiveParserRULE_unsetProperties:    makesWithOptions(ast.UnsetProperties),
		grammar.HiveParserRULE_setSerde:           makesWithOptions(ast.SetSerde),
		grammar.HiveParserRULE_setSerdeProperties: makesWithOptions(ast.SetSerdeProperties),
		grammar.HiveParserRULE_setFileFormat:      makesWithOptions(ast.SetFileFormat),
		grammar.HiveParserRULE_setLocation:        makesWithOptions(ast.SetLocation),
		grammar.HiveParserRULE_setBuckets:         makesWithOptions(ast.SetBuckets),
		grammar.HiveParserRULE_addPartitions:      makesWithOptions(ast.AddPartitions),
		grammar.HiveParserRULE_newPartition:       makesWithOptions(ast.Partition),
		grammar.HiveParserRULE_dropPartitions:     makesWithOptions(ast.DropPartitions),
		grammar.HiveParserRULE_concatenate:        makesWithOptions(ast.Concatenate),
		grammar.HiveParserRULE_partitionSpec:      makesWithOptions(ast.PartSpec),
		grammar.HiveParserRULE_partitionRange:     makesWithOptions(ast.PartSpec),
		grammar.HiveParserRULE_load:               makesWithOptions(ast.Load),
		grammar.HiveParserRULE_analyze:            makesWithOptions(ast.Analyze),
		grammar.HiveParserRULE_forColumns:         makesWithOptions(ast.ForColumns),
		grammar.HiveParserRULE_createMacro:        makesWithOptions(ast.CreateMacro),
		grammar.HiveParserRULE_macroColumns:       makesWithOptions(ast.TabColList),
		grammar.HiveParserRULE_dropMacro:          makesWithOptions(ast.DropMacro),
		grammar.HiveParserRULE_createFunction:     makesWithOptions(ast.CreateFunction),
		grammar.HiveParserRULE_resource:           resource,
		grammar.HiveParserRULE_dropFunction:       makesWithOptions(ast.DropFunction),
		grammar.HiveParserRULE_showDatabases:      makesWithOptions(ast.ShowDatabases),
		grammar.HiveParserRULE_showTables:         makesWithOptions(ast.ShowTables),
		grammar.HiveParserRULE_showViews:          makesWithOptions(ast.ShowViews),
		grammar.HiveParserRULE_showPartitions:     makesWithOptions(ast.ShowPartitions),
		grammar.HiveParserRULE_showCreateTable:    makesWithOptions(ast.ShowCreateTable),
		grammar.HiveParserRULE_showCreateDatabase: makesWithOptions(ast.ShowCreateDatabase),
		grammar.HiveParserRULE_showProperties:     makesWithOptions(ast.ShowProperties),
		grammar.HiveParserRULE_showFunctions:      makesWithOptions(ast.ShowFunctions),
		grammar.HiveParserRULE_describeDatabase:   makesWithOptions(ast.DescribeDatabase),
		grammar.HiveParserRULE_describeFunction:   makesWithOptions(ast.DescribeFunction),
		grammar.HiveParserRULE_describeTable:      makesWithOptions(ast.DescribeTable),
		grammar.HiveParserRULE_columnPath:         makesWithOptions(ast.TabColName),

		grammar.HiveParserRULE_ifExists:      makesEmpty(ast.IfExists),
		grammar.HiveParserRULE_ifNotExists:   makesEmpty(ast.IfNotExists),
		grammar.HiveParserRULE_orReplace:     makesEmpty(ast.OrReplace),
		grammar.HiveParserRULE_external:      makesEmpty(ast.External),
		grammar.HiveParserRULE_temporary:     makesEmpty(ast.Temporary),
		grammar.HiveParserRULE_transactional: makesEmpty(ast.Transactional),
		grammar.HiveParserRULE_cascade:       makesEmpty(ast.Cascade),
		grammar.HiveParserRULE_purge:         makesEmpty(ast.Purge),
		grammar.HiveParserRULE_force:         makesEmpty(ast.Force),
		grammar.HiveParserRULE_first:         makesEmpty(ast.First),
		grammar.HiveParserRULE_repair:        makesEmpty(ast.Repair),
		grammar.HiveParserRULE_local:         makesEmpty(ast.Local),
		grammar.HiveParserRULE_overwriteFlag: makesEmpty(ast.Overwrite),
		grammar.HiveParserRULE_extended:      makesEmpty(ast.Extended),
		grammar.HiveParserRULE_formatted:     makesEmpty(ast.Formatted),
		grammar.HiveParserRULE_noScan:        makesEmpty(ast.NoScan),
		grammar.HiveParserRULE_cacheMetadata: makesEmpty(ast.CacheMetadata),
		grammar.HiveParserRULE_noChange:      makesEmpty(ast.NoChange),

		grammar.HiveParserRULE_owner:            makesText(ast.Owner),
		grammar.HiveParserRULE_fieldsTerminated: makesText(ast.FieldsTerminated),
		grammar.HiveParserRULE_escapedBy:        makesText(ast.EscapedBy),
		grammar.HiveParserRULE_itemsTerminated:  makesText(ast.ItemsTerminated),
		grammar.HiveParserRULE_keysTerminated:   makesText(ast.KeysTerminated),
		grammar.HiveParserRULE_linesTerminated:  makesText(ast.LinesTerminated),
		grammar.HiveParserRULE_nullDefined:      makesText(ast.NullDefined),
		grammar.HiveParserRULE_location:         makesText(ast.Location),
		grammar.HiveParserRULE_comment:          makesText(ast.Comment),
		grammar.HiveParserRULE_pattern:          makesText(ast.Pattern),

		grammar.HiveParserRULE_statement:         statement,
		grammar.HiveParserRULE_explainOption:     makesWord(ast.ExplainOption),
		grammar.HiveParserRULE_keyConstraint:     dropped,
		grammar.HiveParserRULE_tableConstraint:   dropped,
		grammar.HiveParserRULE_constraintName:    dropped,
		grammar.HiveParserRULE_skew:              dropped,
		grammar.HiveParserRULE_viewPartitions:    dropped,
		grammar.HiveParserRULE_buckets:           buckets,
		grammar.HiveParserRULE_bucketKey:         sortKey,
		grammar.HiveParserRULE_serde:             makesClass(ast.Serde),
		grammar.HiveParserRULE_storageHandler:    makesClass(ast.StorageHandler),
		grammar.HiveParserRULE_formatName:        formatName,
		grammar.HiveParserRULE_alterTable:        alterTable,
		grammar.HiveParserRULE_updateStatistics:  updateStatistics,
		grammar.HiveParserRULE_partitionValue:    partitionValue,
		grammar.HiveParserRULE_partitionBound:    partitionValue,
		grammar.HiveParserRULE_msck:              msck,
		grammar.HiveParserRULE_showColumns:       showColumns,
		grammar.HiveParserRULE_anyName:           anyName,
		grammar.HiveParserRULE_needsAcid:         makesRefusal(ast.NeedsACID),
		grammar.HiveParserRULE_needsCompaction:   makesRefusal(ast.NeedsACID),
		grammar.HiveParserRULE_unsupported:       makesRefusal(ast.Unsupported),
		grammar.HiveParserRULE_unsupportedChange: makesRefusal(ast.Unsupported),
	}
}

// leadingOptions are written before what they qualify, but follow it in the tree.
var leadingOptions = []ast.Kind{
	ast.IfExists, ast.IfNotExists, ast.OrReplace, ast.External, ast.Temporary, ast.Transactional, ast.Repair, ast.Local,
	ast.Overwrite, ast.Extended, ast.Formatted,
}

// makesWithOptions is like makes, but puts the options last.
func makesWithOptions(kind ast.Kind) action {
	return func(p *phrase) *ast.Node {
		made := node(kind, p.first.pos)
		var options []*ast.Node
		for _, child := range p.nodes {
			if slices.Contains(leadingOptions, child.Kind) {
				options = append(options, child)
			} else {
				made.Children = append(made.Children, child)
			}
		}
		if kind == ast.CreateView { // the query comes right after the name
			last := len(made.Children) - 1
			made.Children = slices.Insert(made.Children[:last], 1, made.Children[last])
		}
		made.Children = append(made.Children, options...)
		return made
	}
}

func statement(p *phrase) *ast.Node {
	p.nodes[0].Source = p.source()
	return p.nodes[0]
}

func explain(p *phrase) *ast.Node {
	last := len(p.nodes) - 1
	made := node(ast.Explain, p.first.pos, append([]*ast.Node{p.nodes[last]}, p.nodes[:last]...)...)
	made.Source = p.source()
	return made
}

func defaultValue(p *phrase) *ast.Node {
	made := p.whole(ast.DefaultValue)
	made.Source = strings.TrimSpace(p.source()[len(p.first.text):])
	return made
}

func buckets(p *phrase) *ast.Node {
	if len(p.nodes) == 3 {
		p.nodes[1], p.nodes[2] = p.nodes[2], p.nodes[1]
	}
	return p.whole(ast.Buckets)
}

// makesClass is the action of a rule that names a Java class and may give it properties.
func makesClass(kind ast.Kind) action {
	return func(p *phrase) *ast.Node {
		made := node(kind, p.first.pos, p.nodes[1:]...)
		made.Text = p.nodes[0].Text
		return made
	}
}

func formatName(p *phrase) *ast.Node {
	if len(p.nodes) == 2 {
		return p.whole(ast.FileFormat)
	}
	return leaf(ast.FileFormat, p.first.pos, p.nodes[0].Name())
}

func alterTable(p *phrase) *ast.Node {
	if p.has(grammar.HiveLexerRECOVER) {
		made := p.whole(ast.Msck)
		made.Text = "add"
		made.Children = append(made.Children, node(ast.Repair, made.Pos))
		return made
	}
	if change := p.nodes[len(p.nodes)-1]; change.Is(ast.NeedsACID) || change.Is(ast.Unsupported) {
		change.Text = "ALTER TABLE " + change.Text
		return change
	}
	slices.Reverse(p.nodes[1:])
	return p.whole(ast.AlterTable)
}

func alterView(p *phrase) *ast.Node {
	if change := p.nodes[1]; change.Is(ast.Unsupported) {
		change.Text = "ALTER VIEW " + change.Text + " PARTITION"
		return change
	}
	return p.whole(ast.AlterView)
}

// constraintOption leaves a node only if it switches its constraint off.
func constraintOption(p *phrase) *ast.Node {
	if p.first.lower() == "disable" || p.first.kind == grammar.HiveLexerNOT && p.last.lower() == "enforced" {
		return p.whole(symbol)
	}
	return nil
}

func columnConstraint(p *phrase) *ast.Node {
	if len(p.nodes) != 1 || p.nodes[0].Is(symbol) {
		return nil
	}
	return p.nodes[0]
}

func updateStatistics(p *phrase) *ast.Node {
	slices.Reverse(p.nodes)
	return p.whole(ast.UpdateStatistics)
}

func partitionValue(p *phrase) *ast.Node {
	made := p.whole(ast.PartVal)
	if len(p.nodes) == 3 { // the key, a comparison and the value
		made.Text = p.nodes[1].Text
		made.Children = slices.Delete(made.Children, 1, 2)
	} else {
		made.Text = "="
	}
	return made
}

func msck(p *phrase) *ast.Node {
	made := makesWithOptions(ast.Msck)(p)
	if p.has(grammar.HiveLexerPARTITIONS) {
		made.Text = p.tokens[len(p.tokens)-2].lower()
	} else {
		made.Text = "add"
	}
	return made
}

// showColumns folds "FROM table FROM database" into one name.
func showColumns(p *phrase) *ast.Node {
	made := p.whole(ast.ShowColumns)
	if database := made.Child(1); database.Is(ast.Identifier) {
		table := made.Child(0)
		table.Children = []*ast.Node{database, table.Children[len(table.Children)-1]}
		made.Children = slices.Delete(made.Children, 1, 2)
	}
	return made
}

func anyName(p *phrase) *ast.Node {
	return leaf(ast.Identifier, p.first.pos, strings.Trim(p.first.text, "`'\""))
}

// makesRefusal names a statement by the words that told it apart.
func makesRefusal(kind ast.Kind) action {
	return func(p *phrase) *ast.Node {
		var words []string
		for _, t := range p.tokens {
			if t.kind != grammar.HiveLexerFROM && t.kind != grammar.HiveLexerINTO {
				words = append(words, strings.ToUpper(t.text))
			}
		}
		return leaf(kind, p.first.pos, strings.Join(words, " "))
	}
}

func resource(p *phrase) *ast.Node {
	made := p.whole(ast.Resource)
	made.Text = p.first.lower()
	return made
}
