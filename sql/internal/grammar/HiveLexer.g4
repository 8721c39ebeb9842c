// HiveQL's tokens. Every word is lexed as WORD and then looked up in a table, which starts far faster than a rule a keyword.
lexer grammar HiveLexer;

options { caseInsensitive = true; }

tokens {
    // A parenthesis that opens a query. Telling it from others beforehand spares the parser unbounded look-ahead.
    QUERY_OPEN,

    // Reserved words.
    ALL, AND, AS, BETWEEN, BOTH, BY, CASE, CAST, CONSTRAINT, CROSS, CUBE, DISTINCT, DIV, ELSE, EXCEPT, EXISTS, FALSE, FOR,
    FROM, FULL, GROUP, GROUPING, HAVING, IN, INNER, INSERT, INTERSECT, INTERVAL, INTO, IS, JOIN, LATERAL, LEADING, LEFT,
    LIKE, MAP, NILADIC, NOT, NULL, ON, OR, ORDER, OUTER, OVER, PARTITION, QUALIFY, REDUCE, RIGHT, RLIKE, ROLLUP, SELECT,
    TABLE, TABLESAMPLE, THEN, TO, TRAILING, TRANSFORM, TRUE, UNION, USING, VALUES, WHEN, WHERE, WINDOW, WITH,

    // Keywords only beside certain tokens, and plain words elsewhere.
    ANY, CLUSTER, DISTRIBUTE, INNER_TREATMENT, LIMIT, OUTER_TREATMENT, SORT, WITHIN,

    // Words that may also be names. Some of them, and of the above, stand for several spellings: see build/keywords.go.
    ABORT, ADD, AFTER, ALTER, ANALYZE, ANTI, ARCHIVE, ARRAY, ASC, BUCKET, BUCKETS, CACHE, CASCADE, CHANGE, CHECK, CLUSTERED,
    COLLECTION, COLUMN, COLUMNS, COMMENT, COMPACT, COMPUTE, CONCATENATE, CONSTRAINT_OPTION, CREATE, CURRENT, DATA, DATABASE,
    DATABASES, DATE, DBPROPERTIES, DEFAULT, DEFINED, DELETE, DELIMITED, DESC, DESCRIBE, DIRECTORIES, DIRECTORY, DROP, END,
    ESCAPE, ESCAPED, EXCHANGE, EXPLAIN, EXTENDED, EXTERNAL, FIELDS, FILE, FILEFORMAT, FIRST, FOLLOWING, FORCE, FOREIGN,
    FORMAT, FORMATTED, FUNCTION, FUNCTIONS, IF, INPATH, INPUTFORMAT, ITEMS, KEY, KEYS, LAST, LINES, LOAD, LOCAL, LOCATION,
    MACRO, MANAGEDLOCATION, MATCHED, MATERIALIZED, MERGE, METADATA, MSCK, NOSCAN, NULLS, OF, OFFSET, OUT, OUTPUTFORMAT, OVERWRITE,
    OWNER, PARTITIONED, PARTITIONS, PERCENT, PRECEDING, PRECISION, PRIMARY, PURGE, RANGE, RECORDREADER, RECORDWRITER,
    RECOVER, REFERENCES, RENAME, REPAIR, REPLACE, RESTRICT, ROW, ROWS, SEMI, SERDE, SERDEPROPERTIES, SET, SETS, SHOW,
    SKEWED, SORTED, START, STATISTICS, STORED, STRUCT, SYNC, TABLES, TBLPROPERTIES, TEMPORARY, TERMINATED, TIME, TIMESTAMP,
    TIMESTAMPLOCALTZ, TOUCH, TRANSACTION, TRANSACTIONAL, TRANSACTIONS, TRANSACTION_END, TRUNCATE, UNBOUNDED, UNIONTYPE,
    UNIQUE, UNIT, UNKNOWN, UNSET, UNSUPPORTED_OBJECT, UNSUPPORTED_VERB, UPDATE, USE, VIEW, VIEWS, ZONE
}

INTEGER : DIGIT+ ;
NUMBER  : DIGIT+ [ysl] | DIGIT+ ('.' DIGIT*)? ('e' [+-]? DIGIT+)? ('bd' | 'd' | 'f')? ;
WORD    : [a-z0-9_]+ ;
QUOTED  : '`' (~'`' | '``')* '`' ;
STRING  : '\'' (~['\\] | '\\' .)* '\'' | '"' (~["\\] | '\\' .)* '"' ;

OPEN             : '(' ;
CLOSE            : ')' ;
OPEN_BRACKET     : '[' ;
CLOSE_BRACKET    : ']' ;
COMMA            : ',' ;
DOT              : '.' ;
COLON            : ':' ;
QUESTION         : '?' ;
EQUAL            : '=' ;
DOUBLE_EQUAL     : '==' ;
NULL_SAFE_EQUAL  : '<=>' ;
NOT_EQUAL        : '<>' ;
BANG_EQUAL       : '!=' ;
LESS             : '<' ;
LESS_OR_EQUAL    : '<=' ;
GREATER          : '>' ;
GREATER_OR_EQUAL : '>=' ;
PLUS             : '+' ;
DASH             : '-' ;
STAR             : '*' ;
SLASH            : '/' ;
MODULO           : '%' ;
CARET            : '^' ;
AMPERSAND        : '&' ;
BAR              : '|' ;
DOUBLE_BAR       : '||' ;
TILDE            : '~' ;
BANG             : '!' ;
SEMICOLON        : ';' ;

SPACE         : [ \t\r\n\f\uFEFF]+ -> skip ;
LINE_COMMENT  : '--' ~[\r\n]* -> skip ;
BLOCK_COMMENT : '/*' .*? '*/' -> skip ; // hints too
STRAY         : '/*' | . ;

fragment DIGIT : [0-9] ;
