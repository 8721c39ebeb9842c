// Code generated from HiveLexer.g4 by ANTLR 4.13.2. DO NOT EDIT.

package grammar

import (
	"fmt"
	"github.com/antlr4-go/antlr/v4"
	"sync"
	"unicode"
)

// Suppress unused import error
var _ = fmt.Printf
var _ = sync.Once{}
var _ = unicode.IsLetter

type HiveLexer struct {
	*antlr.BaseLexer
	channelNames []string
	modeNames    []string
	// TODO: EOF string
}

var HiveLexerLexerStaticData struct {
	once                   sync.Once
	serializedATN          []int32
	ChannelNames           []string
	ModeNames              []string
	LiteralNames           []string
	SymbolicNames          []string
	RuleNames              []string
	PredictionContextCache *antlr.PredictionContextCache
	atn                    *antlr.ATN
	decisionToDFA          []*antlr.DFA
}

func hivelexerLexerInit() {
	staticData := &HiveLexerLexerStaticData
	staticData.ChannelNames = []string{
		"DEFAULT_TOKEN_CHANNEL", "HIDDEN",
	}
	staticData.ModeNames = []string{
		"DEFAULT_MODE",
	}
	staticData.LiteralNames = []string{
		"", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "",
		"", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "",
		"", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "",
		"", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "",
		"", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "",
		"", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "",
		"", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "",
		"", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "",
		"", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "",
		"", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "",
		"", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "",
		"", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "",
		"", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "",
		"'('", "')'", "'['", "']'", "','", "'.'", "':'", "'?'", "'='", "'=='",
		"'<=>'", "'<>'", "'!='", "'<'", "'<='", "'>'", "'>='", "'+'", "'-'",
		"'*'", "'/'", "'%'", "'^'", "'&'", "'|'", "'||'", "'~'", "'!'", "';'",
	}
	staticData.SymbolicNames = []string{
		"", "QUERY_OPEN", "ALL", "AND", "AS", "BETWEEN", "BOTH", "BY", "CASE",
		"CAST", "CONSTRAINT", "CROSS", "CUBE", "DISTINCT", "DIV", "ELSE", "EXCEPT",
		"EXISTS", "FALSE", "FOR", "FROM", "FULL", "GROUP", "GROUPING", "HAVING",
		"IN", "INNER", "INSERT", "INTERSECT", "INTERVAL", "INTO", "IS", "JOIN",
		"LATERAL", "LEADING", "LEFT", "LIKE", "MAP", "NILADIC", "NOT", "NULL",
		"ON", "OR", "ORDER", "OUTER", "OVER", "PARTITION", "QUALIFY", "REDUCE",
		"RIGHT", "RLIKE", "ROLLUP", "SELECT", "TABLE", "TABLESAMPLE", "THEN",
		"TO", "TRAILING", "TRANSFORM", "TRUE", "UNION", "USING", "VALUES", "WHEN",
		"WHERE", "WINDOW", "WITH", "ANY", "CLUSTER", "DISTRIBUTE", "INNER_TREATMENT",
		"LIMIT", "OUTER_TREATMENT", "SORT", "WITHIN", "ABORT", "ADD", "AFTER",
		"ALTER", "ANALYZE", "ANTI", "ARCHIVE", "ARRAY", "ASC", "BUCKET", "BUCKETS",
		"CACHE", "CASCADE", "CHANGE", "CHECK", "CLUSTERED", "COLLECTION", "COLUMN",
		"COLUMNS", "COMMENT", "COMPACT", "COMPUTE", "CONCATENATE", "CONSTRAINT_OPTION",
		"CREATE", "CURRENT", "DATA", "DATABASE", "DATABASES", "DATE", "DBPROPERTIES",
		"DEFAULT", "DEFINED", "DELETE", "DELIMITED", "DESC", "DESCRIBE", "DIRECTORIES",
		"DIRECTORY", "DROP", "END", "ESCAPE", "ESCAPED", "EXCHANGE", "EXPLAIN",
		"EXTENDED", "EXTERNAL", "FIELDS", "FILE", "FILEFORMAT", "FIRST", "FOLLOWING",
		"FORCE", "FOREIGN", "FORMAT", "FORMATTED", "FUNCTION", "FUNCTIONS",
		"IF", "INPATH", "INPUTFORMAT", "ITEMS", "KEY", "KEYS", "LAST", "LINES",
		"LOAD", "LOCAL", "LOCATION", "MACRO", "MANAGEDLOCATION", "MATCHED",
		"MATERIALIZED", "MERGE", "METADATA", "MSCK", "NOSCAN", "NULLS", "OF",
		"OFFSET", "OUT", "OUTPUTFORMAT", "OVERWRITE", "OWNER", "PARTITIONED",
		"PARTITIONS", "PERCENT", "PRECEDING", "PRECISION", "PRIMARY", "PURGE",
		"RANGE", "RECORDREADER", "RECORDWRITER", "RECOVER", "REFERENCES", "RENAME",
		"REPAIR", "REPLACE", "RESTRICT", "ROW", "ROWS", "SEMI", "SERDE", "SERDEPROPERTIES",
		"SET", "SETS", "SHOW", "SKEWED", "SORTED", "START", "STATISTICS", "STORED",
		"STRUCT", "SYNC", "TABLES", "TBLPROPERTIES", "TEMPORARY", "TERMINATED",
		"TIME", "TIMESTAMP", "TIMESTAMPLOCALTZ", "TOUCH", "TRANSACTION", "TRANSACTIONAL",
		"TRANSACTIONS", "TRANSACTION_END", "TRUNCATE", "UNBOUNDED", "UNIONTYPE",
		"UNIQUE", "UNIT", "UNKNOWN", "UNSET", "UNSUPPORTED_OBJECT", "UNSUPPORTED_VERB",
		"UPDATE", "USE", "VIEW", "VIEWS", "ZONE", "INTEGER", "NUMBER", "WORD",
		"QUOTED", "STRING", "OPEN", "CLOSE", "OPEN_BRACKET", "CLOSE_BRACKET",
		"COMMA", "DOT", "COLON", "QUESTION", "EQUAL", "DOUBLE_EQUAL", "NULL_SAFE_EQUAL",
		"NOT_EQUAL", "BANG_EQUAL", "LESS", "LESS_OR_EQUAL", "GREATER", "GREATER_OR_EQUAL",
		"PLUS", "DASH", "STAR", "SLASH", "MODULO", "CARET", "AMPERSAND", "BAR",
		"DOUBLE_BAR", "TILDE", "BANG", "SEMICOLON", "SPACE", "LINE_COMMENT",
		"BLOCK_COMMENT", "STRAY",
	}
	staticData.RuleNames = []string{
		"INTEGER", "NUMBER", "WORD", "QUOTED", "STRING", "OPEN", "CLOSE", "OPEN_BRACKET",
		"CLOSE_BRACKET", "COMMA", "DOT", "COLON", "QUESTION", "EQUAL", "DOUBLE_EQUAL",
		"NULL_SAFE_EQUAL", "NOT_EQUAL", "BANG_EQUAL", "LESS", "LESS_OR_EQUAL",
		"GREATER", "GREATER_OR_EQUAL", "PLUS", "DASH", "STAR", "SLASH", "MODULO",
		"CARET", "AMPERSAND", "BAR", "DOUBLE_BAR", "TILDE", "BANG", "SEMICOLON",
		"SPACE", "LINE_COMMENT", "BLOCK_COMMENT", "STRAY", "DIGIT",
	}
	staticData.PredictionContextCache = antlr.NewPredictionContextCache()
	staticData.serializedATN = []int32{
		4, 0, 253, 266, 6, -1, 2, 0, 7, 0, 2, 1, 7, 1, 2, 2, 7, 2, 2, 3, 7, 3,
		2, 4, 7, 4, 2, 5, 7, 5, 2, 6, 7, 6, 2, 7, 7, 7, 2, 8, 7, 8, 2, 9, 7, 9,
		2, 10, 7, 10, 2, 11, 7, 11, 2, 12, 7, 12, 2, 13, 7, 13, 2, 14, 7, 14, 2,
		15, 7, 15, 2, 16, 7, 16, 2, 17, 7, 17, 2, 18, 7, 18, 2, 19, 7, 19, 2, 20,
		7, 20, 2, 21, 7, 21, 2, 22, 7, 22, 2, 23, 7, 23, 2, 24, 7, 24, 2, 25, 7,
		25, 2, 26, 7, 26, 2, 27, 7, 27, 2, 28, 7, 28, 2, 29, 7, 29, 2, 30, 7, 30,
		2, 31, 7, 31, 2, 32, 7, 32, 2, 33, 7, 33, 2, 34, 7, 34, 2, 35, 7, 35, 2,
		36, 7, 36, 2, 37, 7, 37, 2, 38, 7, 38, 1, 0, 4, 0, 81, 8, 0, 11, 0, 12,
		0, 82, 1, 1, 4, 1, 86, 8, 1, 11, 1, 12, 1, 87, 1, 1, 1, 1, 1, 1, 4, 1,
		93, 8, 1, 11, 1, 12, 1, 94, 1, 1, 1, 1, 5, 1, 99, 8, 1, 10, 1, 12, 1, 102,
		9, 1, 3, 1, 104, 8, 1, 1, 1, 1, 1, 3, 1, 108, 8, 1, 1, 1, 4, 1, 111, 8,
		1, 11, 1, 12, 1, 112, 3, 1, 115, 8, 1, 1, 1, 1, 1, 1, 1, 3, 1, 120, 8,
		1, 3, 1, 122, 8, 1, 1, 2, 4, 2, 125, 8, 2, 11, 2, 12, 2, 126, 1, 3, 1,
		3, 1, 3, 1, 3, 5, 3, 133, 8, 3, 10, 3, 12, 3, 136, 9, 3, 1, 3, 1, 3, 1,
		4, 1, 4, 1, 4, 1, 4, 5, 4, 144, 8, 4, 10, 4, 12, 4, 147, 9, 4, 1, 4, 1,
		4, 1, 4, 1, 4, 1, 4, 5, 4, 154, 8, 4, 10, 4, 12, 4, 157, 9, 4, 1, 4, 3,
		4, 160, 8, 4, 1, 5, 1, 5, 1, 6, 1, 6, 1, 7, 1, 7, 1, 8, 1, 8, 1, 9, 1,
		9, 1, 10, 1, 10, 1, 11, 1, 11, 1, 12, 1, 12, 1, 13, 1, 13, 1, 14, 1, 14,
		1, 14, 1, 15, 1, 15, 1, 15, 1, 15, 1, 16, 1, 16, 1, 16, 1, 17, 1, 17, 1,
		17, 1, 18, 1, 18, 1, 19, 1, 19, 1, 19, 1, 20, 1, 20, 1, 21, 1, 21, 1, 21,
		1, 22, 1, 22, 1, 23, 1, 23, 1, 24, 1, 24, 1, 25, 1, 25, 1, 26, 1, 26, 1,
		27, 1, 27, 1, 28, 1, 28, 1, 29, 1, 29, 1, 30, 1, 30, 1, 30, 1, 31, 1, 31,
		1, 32, 1, 32, 1, 33, 1, 33, 1, 34, 4, 34, 229, 8, 34, 11, 34, 12, 34, 230,
		1, 34, 1, 34, 1, 35, 1, 35, 1, 35, 1, 35, 5, 35, 239, 8, 35, 10, 35, 12,
		35, 242, 9, 35, 1, 35, 1, 35, 1, 36, 1, 36, 1, 36, 1, 36, 5, 36, 250, 8,
		36, 10, 36, 12, 36, 253, 9, 36, 1, 36, 1, 36, 1, 36, 1, 36, 1, 36, 1, 37,
		1, 37, 1, 37, 3, 37, 263, 8, 37, 1, 38, 1, 38, 1, 251, 0, 39, 1, 216, 3,
		217, 5, 218, 7, 219, 9, 220, 11, 221, 13, 222, 15, 223, 17, 224, 19, 225,
		21, 226, 23, 227, 25, 228, 27, 229, 29, 230, 31, 231, 33, 232, 35, 233,
		37, 234, 39, 235, 41, 236, 43, 237, 45, 238, 47, 239, 49, 240, 51, 241,
		53, 242, 55, 243, 57, 244, 59, 245, 61, 246, 63, 247, 65, 248, 67, 249,
		69, 250, 71, 251, 73, 252, 75, 253, 77, 0, 1, 0, 13, 6, 0, 76, 76, 83,
		83, 89, 89, 108, 108, 115, 115, 121, 121, 2, 0, 69, 69, 101, 101, 2, 0,
		43, 43, 45, 45, 2, 0, 66, 66, 98, 98, 2, 0, 68, 68, 100, 100, 4, 0, 68,
		68, 70, 70, 100, 100, 102, 102, 4, 0, 48, 57, 65, 90, 95, 95, 97, 122,
		1, 0, 96, 96, 2, 0, 39, 39, 92, 92, 2, 0, 34, 34, 92, 92, 4, 0, 9, 10,
		12, 13, 32, 32, 65279, 65279, 2, 0, 10, 10, 13, 13, 1, 0, 48, 57, 287,
		0, 1, 1, 0, 0, 0, 0, 3, 1, 0, 0, 0, 0, 5, 1, 0, 0, 0, 0, 7, 1, 0, 0, 0,
		0, 9, 1, 0, 0, 0, 0, 11, 1, 0, 0, 0, 0, 13, 1, 0, 0, 0, 0, 15, 1, 0, 0,
		0, 0, 17, 1, 0, 0, 0, 0, 19, 1, 0, 0, 0, 0, 21, 1, 0, 0, 0, 0, 23, 1, 0,
		0, 0, 0, 25, 1, 0, 0, 0, 0, 27, 1, 0, 0, 0, 0, 29, 1, 0, 0, 0, 0, 31, 1,
		0, 0, 0, 0, 33, 1, 0, 0, 0, 0, 35, 1, 0, 0, 0, 0, 37, 1, 0, 0, 0, 0, 39,
		1, 0, 0, 0, 0, 41, 1, 0, 0, 0, 0, 43, 1, 0, 0, 0, 0, 45, 1, 0, 0, 0, 0,
		47, 1, 0, 0, 0, 0, 49, 1, 0, 0, 0, 0, 51, 1, 0, 0, 0, 0, 53, 1, 0, 0, 0,
		0, 55, 1, 0, 0, 0, 0, 57, 1, 0, 0, 0, 0, 59, 1, 0, 0, 0, 0, 61, 1, 0, 0,
		0, 0, 63, 1, 0, 0, 0, 0, 65, 1, 0, 0, 0, 0, 67, 1, 0, 0, 0, 0, 69, 1, 0,
		0, 0, 0, 71, 1, 0, 0, 0, 0, 73, 1, 0, 0, 0, 0, 75, 1, 0, 0, 0, 1, 80, 1,
		0, 0, 0, 3, 121, 1, 0, 0, 0, 5, 124, 1, 0, 0, 0, 7, 128, 1, 0, 0, 0, 9,
		159, 1, 0, 0, 0, 11, 161, 1, 0, 0, 0, 13, 163, 1, 0, 0, 0, 15, 165, 1,
		0, 0, 0, 17, 167, 1, 0, 0, 0, 19, 169, 1, 0, 0, 0, 21, 171, 1, 0, 0, 0,
		23, 173, 1, 0, 0, 0, 25, 175, 1, 0, 0, 0, 27, 177, 1, 0, 0, 0, 29, 179,
		1, 0, 0, 0, 31, 182, 1, 0, 0, 0, 33, 186, 1, 0, 0, 0, 35, 189, 1, 0, 0,
		0, 37, 192, 1, 0, 0, 0, 39, 194, 1, 0, 0, 0, 41, 197, 1, 0, 0, 0, 43, 199,
		1, 0, 0, 0, 45, 202, 1, 0, 0, 0, 47, 204, 1, 0, 0, 0, 49, 206, 1, 0, 0,
		0, 51, 208, 1, 0, 0, 0, 53, 210, 1, 0, 0, 0, 55, 212, 1, 0, 0, 0, 57, 214,
		1, 0, 0, 0, 59, 216, 1, 0, 0, 0, 61, 218, 1, 0, 0, 0, 63, 221, 1, 0, 0,
		0, 65, 223, 1, 0, 0, 0, 67, 225, 1, 0, 0, 0, 69, 228, 1, 0, 0, 0, 71, 234,
		1, 0, 0, 0, 73, 245, 1, 0, 0, 0, 75, 262, 1, 0, 0, 0, 77, 264, 1, 0, 0,
		0, 79, 81, 3, 77, 38, 0, 80, 79, 1, 0, 0, 0, 81, 82, 1, 0, 0, 0, 82, 80,
		1, 0, 0, 0, 82, 83, 1, 0, 0, 0, 83, 2, 1, 0, 0, 0, 84, 86, 3, 77, 38, 0,
		85, 84, 1, 0, 0, 0, 86, 87, 1, 0, 0, 0, 87, 85, 1, 0, 0, 0, 87, 88, 1,
		0, 0, 0, 88, 89, 1, 0, 0, 0, 89, 90, 7, 0, 0, 0, 90, 122, 1, 0, 0, 0, 91,
		93, 3, 77, 38, 0, 92, 91, 1, 0, 0, 0, 93, 94, 1, 0, 0, 0, 94, 92, 1, 0,
		0, 0, 94, 95, 1, 0, 0, 0, 95, 103, 1, 0, 0, 0, 96, 100, 5, 46, 0, 0, 97,
		99, 3, 77, 38, 0, 98, 97, 1, 0, 0, 0, 99, 102, 1, 0, 0, 0, 100, 98, 1,
		0, 0, 0, 100, 101, 1, 0, 0, 0, 101, 104, 1, 0, 0, 0, 102, 100, 1, 0, 0,
		0, 103, 96, 1, 0, 0, 0, 103, 104, 1, 0, 0, 0, 104, 114, 1, 0, 0, 0, 105,
		107, 7, 1, 0, 0, 106, 108, 7, 2, 0, 0, 107, 106, 1, 0, 0, 0, 107, 108,
		1, 0, 0, 0, 108, 110, 1, 0, 0, 0, 109, 111, 3, 77, 38, 0, 110, 109, 1,
		0, 0, 0, 111, 112, 1, 0, 0, 0, 112, 110, 1, 0, 0, 0, 112, 113, 1, 0, 0,
		0, 113, 115, 1, 0, 0, 0, 114, 105, 1, 0, 0, 0, 114, 115, 1, 0, 0, 0, 115,
		119, 1, 0, 0, 0, 116, 117, 7, 3, 0, 0, 117, 120, 7, 4, 0, 0, 118, 120,
		7, 5, 0, 0, 119, 116, 1, 0, 0, 0, 119, 118, 1, 0, 0, 0, 119, 120, 1, 0,
		0, 0, 120, 122, 1, 0, 0, 0, 121, 85, 1, 0, 0, 0, 121, 92, 1, 0, 0, 0, 122,
		4, 1, 0, 0, 0, 123, 125, 7, 6, 0, 0, 124, 123, 1, 0, 0, 0, 125, 126, 1,
		0, 0, 0, 126, 124, 1, 0, 0, 0, 126, 127, 1, 0, 0, 0, 127, 6, 1, 0, 0, 0,
		128, 134, 5, 96, 0, 0, 129, 133, 8, 7, 0, 0, 130, 131, 5, 96, 0, 0, 131,
		133, 5, 96, 0, 0, 132, 129, 1, 0, 0, 0, 132, 130, 1, 0, 0, 0, 133, 136,
		1, 0, 0, 0, 134, 132, 1, 0, 0, 0, 134, 135, 1, 0, 0, 0, 135, 137, 1, 0,
		0, 0, 136, 134, 1, 0, 0, 0, 137, 138, 5, 96, 0, 0, 138, 8, 1, 0, 0, 0,
		139, 145, 5, 39, 0, 0, 140, 144, 8, 8, 0, 0, 141, 142, 5, 92, 0, 0, 142,
		144, 9, 0, 0, 0, 143, 140, 1, 0, 0, 0, 143, 141, 1, 0, 0, 0, 144, 147,
		1, 0, 0, 0, 145, 143, 1, 0, 0, 0, 145, 146, 1, 0, 0, 0, 146, 148, 1, 0,
		0, 0, 147, 145, 1, 0, 0, 0, 148, 160, 5, 39, 0, 0, 149, 155, 5, 34, 0,
		0, 150, 154, 8, 9, 0, 0, 151, 152, 5, 92, 0, 0, 152, 154, 9, 0, 0, 0, 153,
		150, 1, 0, 0, 0, 153, 151, 1, 0, 0, 0, 154, 157, 1, 0, 0, 0, 155, 153,
		1, 0, 0, 0, 155, 156, 1, 0, 0, 0, 156, 158, 1, 0, 0, 0, 157, 155, 1, 0,
		0, 0, 158, 160, 5, 34, 0, 0, 159, 139, 1, 0, 0, 0, 159, 149, 1, 0, 0, 0,
		160, 10, 1, 0, 0, 0, 161, 162, 5, 40, 0, 0, 162, 12, 1, 0, 0, 0, 163, 164,
		5, 41, 0, 0, 164, 14, 1, 0, 0, 0, 165, 166, 5, 91, 0, 0, 166, 16, 1, 0,
		0, 0, 167, 168, 5, 93, 0, 0, 168, 18, 1, 0, 0, 0, 169, 170, 5, 44, 0, 0,
		170, 20, 1, 0, 0, 0, 171, 172, 5, 46, 0, 0, 172, 22, 1, 0, 0, 0, 173, 174,
		5, 58, 0, 0, 174, 24, 1, 0, 0, 0, 175, 176, 5, 63, 0, 0, 176, 26, 1, 0,
		0, 0, 177, 178, 5, 61, 0, 0, 178, 28, 1, 0, 0, 0, 179, 180, 5, 61, 0, 0,
		180, 181, 5, 61, 0, 0, 181, 30, 1, 0, 0, 0, 182, 183, 5, 60, 0, 0, 183,
		184, 5, 61, 0, 0, 184, 185, 5, 62, 0, 0, 185, 32, 1, 0, 0, 0, 186, 187,
		5, 60, 0, 0, 187, 188, 5, 62, 0, 0, 188, 34, 1, 0, 0, 0, 189, 190, 5, 33,
		0, 0, 190, 191, 5, 61, 0, 0, 191, 36, 1, 0, 0, 0, 192, 193, 5, 60, 0, 0,
		193, 38, 1, 0, 0, 0, 194, 195, 5, 60, 0, 0, 195, 196, 5, 61, 0, 0, 196,
		40, 1, 0, 0, 0, 197, 198, 5, 62, 0, 0, 198, 42, 1, 0, 0, 0, 199, 200, 5,
		62, 0, 0, 200, 201, 5, 61, 0, 0, 201, 44, 1, 0, 0, 0, 202, 203, 5, 43,
		0, 0, 203, 46, 1, 0, 0, 0, 204, 205, 5, 45, 0, 0, 205, 48, 1, 0, 0, 0,
		206, 207, 5, 42, 0, 0, 207, 50, 1, 0, 0, 0, 208, 209, 5, 47, 0, 0, 209,
		52, 1, 0, 0, 0, 210, 211, 5, 37, 0, 0, 211, 54, 1, 0, 0, 0, 212, 213, 5,
		94, 0, 0, 213, 56, 1, 0, 0, 0, 214, 215, 5, 38, 0, 0, 215, 58, 1, 0, 0,
		0, 216, 217, 5, 124, 0, 0, 217, 60, 1, 0, 0, 0, 218, 219, 5, 124, 0, 0,
		219, 220, 5, 124, 0, 0, 220, 62, 1, 0, 0, 0, 221, 222, 5, 126, 0, 0, 222,
		64, 1, 0, 0, 0, 223, 224, 5, 33, 0, 0, 224, 66, 1, 0, 0, 0, 225, 226, 5,
		59, 0, 0, 226, 68, 1, 0, 0, 0, 227, 229, 7, 10, 0, 0, 228, 227, 1, 0, 0,
		0, 229, 230, 1, 0, 0, 0, 230, 228, 1, 0, 0, 0, 230, 231, 1, 0, 0, 0, 231,
		232, 1, 0, 0, 0, 232, 233, 6, 34, 0, 0, 233, 70, 1, 0, 0, 0, 234, 235,
		5, 45, 0, 0, 235, 236, 5, 45, 0, 0, 236, 240, 1, 0, 0, 0, 237, 239, 8,
		11, 0, 0, 238, 237, 1, 0, 0, 0, 239, 242, 1, 0, 0, 0, 240, 238, 1, 0, 0,
		0, 240, 241, 1, 0, 0, 0, 241, 243, 1, 0, 0, 0, 242, 240, 1, 0, 0, 0, 243,
		244, 6, 35, 0, 0, 244, 72, 1, 0, 0, 0, 245, 246, 5, 47, 0, 0, 246, 247,
		5, 42, 0, 0, 247, 251, 1, 0, 0, 0, 248, 250, 9, 0, 0, 0, 249, 248, 1, 0,
		0, 0, 250, 253, 1, 0, 0, 0, 251, 252, 1, 0, 0, 0, 251, 249, 1, 0, 0, 0,
		252, 254, 1, 0, 0, 0, 253, 251, 1, 0, 0, 0, 254, 255, 5, 42, 0, 0, 255,
		256, 5, 47, 0, 0, 256, 257, 1, 0, 0, 0, 257, 258, 6, 36, 0, 0, 258, 74,
		1, 0, 0, 0, 259, 260, 5, 47, 0, 0, 260, 263, 5, 42, 0, 0, 261, 263, 9,
		0, 0, 0, 262, 259, 1, 0, 0, 0, 262, 261, 1, 0, 0, 0, 263, 76, 1, 0, 0,
		0, 264, 265, 7, 12, 0, 0, 265, 78, 1, 0, 0, 0, 23, 0, 82, 87, 94, 100,
		103, 107, 112, 114, 119, 121, 126, 132, 134, 143, 145, 153, 155, 159, 230,
		240, 251, 262, 1, 6, 0, 0,
	}
	deserializer := antlr.NewATNDeserializer(nil)
	staticData.atn = deserializer.Deserialize(staticData.serializedATN)
	atn := staticData.atn
	staticData.decisionToDFA = make([]*antlr.DFA, len(atn.DecisionToState))
	decisionToDFA := staticData.decisionToDFA
	for index, state := range atn.DecisionToState {
		decisionToDFA[index] = antlr.NewDFA(state, index)
	}
}

// HiveLexerInit initializes any static state used to implement HiveLexer. By default the
// static state used to implement the lexer is lazily initialized during the first call to
// NewHiveLexer(). You can call this function if you wish to initialize the static state ahead
// of time.
func HiveLexerInit() {
	staticData := &HiveLexerLexerStaticData
	staticData.once.Do(hivelexerLexerInit)
}

// NewHiveLexer produces a new lexer instance for the optional input antlr.CharStream.
func NewHiveLexer(input antlr.CharStream) *HiveLexer {
	HiveLexerInit()
	l := new(HiveLexer)
	l.BaseLexer = antlr.NewBaseLexer(input)
	staticData := &HiveLexerLexerStaticData
	l.Interpreter = antlr.NewLexerATNSimulator(l, staticData.atn, staticData.decisionToDFA, staticData.PredictionContextCache)
	l.channelNames = staticData.ChannelNames
	l.modeNames = staticData.ModeNames
	l.RuleNames = staticData.RuleNames
	l.LiteralNames = staticData.LiteralNames
	l.SymbolicNames = staticData.SymbolicNames
	l.GrammarFileName = "HiveLexer.g4"
	// TODO: l.EOF = antlr.TokenEOF

	return l
}

// HiveLexer tokens.
const (
	HiveLexerQUERY_OPEN         = 1
	HiveLexerALL                = 2
	HiveLexerAND                = 3
	HiveLexerAS                 = 4
	HiveLexerBETWEEN            = 5
	HiveLexerBOTH               = 6
	HiveLexerBY                 = 7
	HiveLexerCASE               = 8
	HiveLexerCAST               = 9
	HiveLexerCONSTRAINT         = 10
	HiveLexerCROSS              = 11
	HiveLexerCUBE               = 12
	HiveLexerDISTINCT           = 13
	HiveLexerDIV                = 14
	HiveLexerELSE               = 15
	HiveLexerEXCEPT             = 16
	HiveLexerEXISTS             = 17
	HiveLexerFALSE              = 18
	HiveLexerFOR                = 19
	HiveLexerFROM               = 20
	HiveLexerFULL               = 21
	HiveLexerGROUP              = 22
	HiveLexerGROUPING           = 23
	HiveLexerHAVING             = 24
	HiveLexerIN                 = 25
	HiveLexerINNER              = 26
	HiveLexerINSERT             = 27
	HiveLexerINTERSECT          = 28
	HiveLexerINTERVAL           = 29
	HiveLexerINTO               = 30
	HiveLexerIS                 = 31
	HiveLexerJOIN               = 32
	HiveLexerLATERAL            = 33
	HiveLexerLEADING            = 34
	HiveLexerLEFT               = 35
	HiveLexerLIKE               = 36
	HiveLexerMAP                = 37
	HiveLexerNILADIC            = 38
	HiveLexerNOT                = 39
	HiveLexerNULL               = 40
	HiveLexerON                 = 41
	HiveLexerOR                 = 42
	HiveLexerORDER              = 43
	HiveLexerOUTER              = 44
	HiveLexerOVER               = 45
	HiveLexerPARTITION          = 46
	HiveLexerQUALIFY            = 47
	HiveLexerREDUCE             = 48
	HiveLexerRIGHT              = 49
	HiveLexerRLIKE              = 50
	HiveLexerROLLUP             = 51
	HiveLexerSELECT             = 52
	HiveLexerTABLE              = 53
	HiveLexerTABLESAMPLE        = 54
	HiveLexerTHEN               = 55
	HiveLexerTO                 = 56
	HiveLexerTRAILING           = 57
	HiveLexerTRANSFORM          = 58
	HiveLexerTRUE               = 59
	HiveLexerUNION              = 60
	HiveLexerUSING              = 61
	HiveLexerVALUES             = 62
	HiveLexerWHEN               = 63
	HiveLexerWHERE              = 64
	HiveLexerWINDOW             = 65
	HiveLexerWITH               = 66
	HiveLexerANY                = 67
	HiveLexerCLUSTER            = 68
	HiveLexerDISTRIBUTE         = 69
	HiveLexerINNER_TREATMENT    = 70
	HiveLexerLIMIT              = 71
	HiveLexerOUTER_TREATMENT    = 72
	HiveLexerSORT               = 73
	HiveLexerWITHIN             = 74
	HiveLexerABORT              = 75
	HiveLexerADD                = 76
	HiveLexerAFTER              = 77
	HiveLexerALTER              = 78
	HiveLexerANALYZE            = 79
	HiveLexerANTI               = 80
	HiveLexerARCHIVE            = 81
	HiveLexerARRAY              = 82
	HiveLexerASC                = 83
	HiveLexerBUCKET             = 84
	HiveLexerBUCKETS            = 85
	HiveLexerCACHE              = 86
	HiveLexerCASCADE            = 87
	HiveLexerCHANGE             = 88
	HiveLexerCHECK              = 89
	HiveLexerCLUSTERED          = 90
	HiveLexerCOLLECTION         = 91
	HiveLexerCOLUMN             = 92
	HiveLexerCOLUMNS            = 93
	HiveLexerCOMMENT            = 94
	HiveLexerCOMPACT            = 95
	HiveLexerCOMPUTE            = 96
	HiveLexerCONCATENATE        = 97
	HiveLexerCONSTRAINT_OPTION  = 98
	HiveLexerCREATE             = 99
	HiveLexerCURRENT            = 100
	HiveLexerDATA               = 101
	HiveLexerDATABASE           = 102
	HiveLexerDATABASES          = 103
	HiveLexerDATE               = 104
	HiveLexerDBPROPERTIES       = 105
	HiveLexerDEFAULT            = 106
	HiveLexerDEFINED            = 107
	HiveLexerDELETE             = 108
	HiveLexerDELIMITED          = 109
	HiveLexerDESC               = 110
	HiveLexerDESCRIBE           = 111
	HiveLexerDIRECTORIES        = 112
	HiveLexerDIRECTORY          = 113
	HiveLexerDROP               = 114
	HiveLexerEND                = 115
	HiveLexerESCAPE             = 116
	HiveLexerESCAPED            = 117
	HiveLexerEXCHANGE           = 118
	HiveLexerEXPLAIN            = 119
	HiveLexerEXTENDED           = 120
	HiveLexerEXTERNAL           = 121
	HiveLexerFIELDS             = 122
	HiveLexerFILE               = 123
	HiveLexerFILEFORMAT         = 124
	HiveLexerFIRST              = 125
	HiveLexerFOLLOWING          = 126
	HiveLexerFORCE              = 127
	HiveLexerFOREIGN            = 128
	HiveLexerFORMAT             = 129
	HiveLexerFORMATTED          = 130
	HiveLexerFUNCTION           = 131
	HiveLexerFUNCTIONS          = 132
	HiveLexerIF                 = 133
	HiveLexerINPATH             = 134
	HiveLexerINPUTFORMAT        = 135
	HiveLexerITEMS              = 136
	HiveLexerKEY                = 137
	HiveLexerKEYS               = 138
	HiveLexerLAST               = 139
	HiveLexerLINES              = 140
	HiveLexerLOAD               = 141
	HiveLexerLOCAL              = 142
	HiveLexerLOCATION           = 143
	HiveLexerMACRO              = 144
	HiveLexerMANAGEDLOCATION    = 145
	HiveLexerMATCHED            = 146
	HiveLexerMATERIALIZED       = 147
	HiveLexerMERGE              = 148
	HiveLexerMETADATA           = 149
	HiveLexerMSCK               = 150
	HiveLexerNOSCAN             = 151
	HiveLexerNULLS              = 152
	HiveLexerOF                 = 153
	HiveLexerOFFSET             = 154
	HiveLexerOUT                = 155
	HiveLexerOUTPUTFORMAT       = 156
	HiveLexerOVERWRITE          = 157
	HiveLexerOWNER              = 158
	HiveLexerPARTITIONED        = 159
	HiveLexerPARTITIONS         = 160
	HiveLexerPERCENT            = 161
	HiveLexerPRECEDING          = 162
	HiveLexerPRECISION          = 163
	HiveLexerPRIMARY            = 164
	HiveLexerPURGE              = 165
	HiveLexerRANGE              = 166
	HiveLexerRECORDREADER       = 167
	HiveLexerRECORDWRITER       = 168
	HiveLexerRECOVER            = 169
	HiveLexerREFERENCES         = 170
	HiveLexerRENAME             = 171
	HiveLexerREPAIR             = 172
	HiveLexerREPLACE            = 173
	HiveLexerRESTRICT           = 174
	HiveLexerROW                = 175
	HiveLexerROWS               = 176
	HiveLexerSEMI               = 177
	HiveLexerSERDE              = 178
	HiveLexerSERDEPROPERTIES    = 179
	HiveLexerSET                = 180
	HiveLexerSETS               = 181
	HiveLexerSHOW               = 182
	HiveLexerSKEWED             = 183
	HiveLexerSORTED             = 184
	HiveLexerSTART              = 185
	HiveLexerSTATISTICS         = 186
	HiveLexerSTORED             = 187
	HiveLexerSTRUCT             = 188
	HiveLexerSYNC               = 189
	HiveLexerTABLES             = 190
	HiveLexerTBLPROPERTIES      = 191
	HiveLexerTEMPORARY          = 192
	HiveLexerTERMINATED         = 193
	HiveLexerTIME               = 194
	HiveLexerTIMESTAMP          = 195
	HiveLexerTIMESTAMPLOCALTZ   = 196
	HiveLexerTOUCH              = 197
	HiveLexerTRANSACTION        = 198
	HiveLexerTRANSACTIONAL      = 199
	HiveLexerTRANSACTIONS       = 200
	HiveLexerTRANSACTION_END    = 201
	HiveLexerTRUNCATE           = 202
	HiveLexerUNBOUNDED          = 203
	HiveLexerUNIONTYPE          = 204
	HiveLexerUNIQUE             = 205
	HiveLexerUNIT               = 206
	HiveLexerUNKNOWN            = 207
	HiveLexerUNSET              = 208
	HiveLexerUNSUPPORTED_OBJECT = 209
	HiveLexerUNSUPPORTED_VERB   = 210
	HiveLexerUPDATE             = 211
	HiveLexerUSE                = 212
	HiveLexerVIEW               = 213
	HiveLexerVIEWS              = 214
	HiveLexerZONE               = 215
	HiveLexerINTEGER            = 216
	HiveLexerNUMBER             = 217
	HiveLexerWORD               = 218
	HiveLexerQUOTED             = 219
	HiveLexerSTRING             = 220
	HiveLexerOPEN               = 221
	HiveLexerCLOSE              = 222
	HiveLexerOPEN_BRACKET       = 223
	HiveLexerCLOSE_BRACKET      = 224
	HiveLexerCOMMA              = 225
	HiveLexerDOT                = 226
	HiveLexerCOLON              = 227
	HiveLexerQUESTION           = 228
	HiveLexerEQUAL              = 229
	HiveLexerDOUBLE_EQUAL       = 230
	HiveLexerNULL_SAFE_EQUAL    = 231
	HiveLexerNOT_EQUAL          = 232
	HiveLexerBANG_EQUAL         = 233
	HiveLexerLESS               = 234
	HiveLexerLESS_OR_EQUAL      = 235
	HiveLexerGREATER            = 236
	HiveLexerGREATER_OR_EQUAL   = 237
	HiveLexerPLUS               = 238
	HiveLexerDASH               = 239
	HiveLexerSTAR               = 240
	HiveLexerSLASH              = 241
	HiveLexerMODULO             = 242
	HiveLexerCARET              = 243
	HiveLexerAMPERSAND          = 244
	HiveLexerBAR                = 245
	HiveLexerDOUBLE_BAR         = 246
	HiveLexerTILDE              = 247
	HiveLexerBANG               = 248
	HiveLexerSEMICOLON          = 249
	HiveLexerSPACE              = 250
	HiveLexerLINE_COMMENT       = 251
	HiveLexerBLOCK_COMMENT      = 252
	HiveLexerSTRAY              = 253
)
