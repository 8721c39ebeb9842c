// Statements other than queries and inserts.
parser grammar Commands;

command
    : createDatabase | dropDatabase | alterDatabase | use
    | createTable | dropTable | truncateTable | alterTable | createView | dropView | alterView
    | msck | load | analyze | createMacro | dropMacro | createFunction | dropFunction
    | showDatabases | showTables | showViews | showColumns | showPartitions | showCreateTable | showCreateDatabase
    | showProperties | showFunctions | describeDatabase | describeFunction | describeTable
    | needsAcid | unsupported
    ;

createDatabase : CREATE DATABASE ifNotExists? name (comment | location | MANAGEDLOCATION STRING | WITH DBPROPERTIES properties)* ;
dropDatabase   : DROP DATABASE ifExists? name (cascade | RESTRICT)? ;
alterDatabase  : ALTER DATABASE name SET (DBPROPERTIES properties | location | owner) ;
owner          : OWNER (WORD | UNSUPPORTED_OBJECT | GROUP) name ;
use            : USE name ;

createTable
    : CREATE temporary? transactional? external? TABLE ifNotExists? tableName (likeFile | likeTable | '(' columns ')')?
      (comment | partitionedBy | buckets | skew | rowFormat | fileFormat | storageHandler | location | TBLPROPERTIES properties)*
      as?
    ;
likeTable        : LIKE tableName ;
likeFile         : LIKE FILE name string ;
columns          : (columnDefinition | tableConstraint) (',' (columnDefinition | tableConstraint))* ;
columnDefinition : name dataType (comment | columnConstraint)* ;
columnConstraint : (CONSTRAINT constraintName)? (notNull | defaultValue | keyConstraint) constraintOption* ;
notNull          : NOT NULL ;
defaultValue     : DEFAULT operand ;
keyConstraint    : PRIMARY KEY | UNIQUE | CHECK '(' expression ')' | REFERENCES tableName columnNames ;
tableConstraint
    : (CONSTRAINT name)?
      ((PRIMARY KEY | UNIQUE) columnNames | FOREIGN KEY columnNames REFERENCES tableName columnNames | CHECK '(' expression ')')
      constraintOption*
    ;
constraintName   : name ;
constraintOption : NOT? CONSTRAINT_OPTION ;
partitionedBy    : PARTITIONED BY '(' (columnDefinition (',' columnDefinition)* | names) ')' ;
buckets          : CLUSTERED BY columnNames bucketOrder? INTO integer BUCKETS ;
bucketOrder      : SORTED BY '(' bucketKey (',' bucketKey)* ')' ;
bucketKey        : name (ASC | DESC)? (NULLS (FIRST | LAST))? ;
skew             : SKEWED BY columnNames ON '(' expressions ')' (STORED AS DIRECTORIES)? ;
as               : AS query ;

rowFormat        : ROW FORMAT (delimited | serde) ;
delimited        : DELIMITED (fieldsTerminated | escapedBy | itemsTerminated | keysTerminated | linesTerminated | nullDefined)* ;
fieldsTerminated : FIELDS TERMINATED BY string ;
escapedBy        : ESCAPED BY string ;
itemsTerminated  : COLLECTION ITEMS TERMINATED BY string ;
keysTerminated   : MAP KEYS TERMINATED BY string ;
linesTerminated  : LINES TERMINATED BY string ;
nullDefined      : NULL DEFINED AS string ;
serde            : SERDE string (WITH SERDEPROPERTIES properties)? ;
fileFormat       : STORED AS formatName ;
formatName       : INPUTFORMAT string OUTPUTFORMAT string | name ;
storageHandler   : STORED BY (string | name) (WITH SERDEPROPERTIES properties)? ;
location         : LOCATION string ;
comment          : COMMENT strings ;
properties       : '(' property (',' property)* ')' ;
property         : strings '=' strings ;
propertyKeys     : '(' propertyKey (',' propertyKey)* ')' ;
propertyKey      : string ;

dropTable     : DROP TABLE ifExists? tableName purge? ;
truncateTable : TRUNCATE TABLE? tableName partitionSpec? force? ;
createView
    : CREATE orReplace? VIEW ifNotExists? tableName viewColumns? comment? viewPartitions? (TBLPROPERTIES properties)? as
    ;
viewPartitions: PARTITIONED ON columnNames ;
viewColumns   : '(' viewColumn (',' viewColumn)* ')' ;
viewColumn    : name comment? ;
dropView      : DROP VIEW ifExists? tableName ;
alterView     : ALTER VIEW tableName (rename | setProperties | unsetProperties | as | viewChange) ;

alterTable : ALTER TABLE tableName partitionSpec? (RECOVER PARTITIONS | change) ;
change
    : rename | renamePartition | addColumns | replaceColumns | changeColumn | setProperties | unsetProperties | setSerde
    | setSerdeProperties | setFileFormat | setLocation | setBuckets | addPartitions | dropPartitions | concatenate
    | exchangePartition | updateStatistics | noChange | needsCompaction | unsupportedChange
    ;
rename             : RENAME TO tableName ;
renamePartition    : RENAME TO partitionSpec ;
exchangePartition  : EXCHANGE partitionSpec WITH TABLE tableName ;
addColumns         : ADD COLUMNS '(' columns ')' (cascade | RESTRICT)? ;
replaceColumns     : REPLACE COLUMNS '(' columns ')' (cascade | RESTRICT)? ;
changeColumn       : CHANGE COLUMN? name columnDefinition (first | after)? (cascade | RESTRICT)? ;
after              : AFTER name ;
setProperties      : SET TBLPROPERTIES properties ;
unsetProperties    : UNSET TBLPROPERTIES ifExists? propertyKeys ;
setSerde           : SET serde ;
setSerdeProperties : SET SERDEPROPERTIES properties ;
setFileFormat      : SET FILEFORMAT formatName (SERDE STRING)? ;
setLocation        : SET location ;
setBuckets         : buckets | NOT CLUSTERED ;
addPartitions      : ADD ifNotExists? newPartition (','? newPartition)* ;
newPartition       : partitionSpec location? ;
dropPartitions     : DROP ifExists? partitionRange (',' partitionRange)* purge? ;
concatenate        : CONCATENATE ;
updateStatistics   : UPDATE STATISTICS (FOR COLUMN name)? SET properties ;
noChange
    : TOUCH partitionSpec? | ADD tableConstraint | DROP CONSTRAINT name | skew | NOT (SKEWED | SORTED | STORED AS DIRECTORIES)
    | SET owner | INTO INTEGER BUCKETS
    ;
needsCompaction    : COMPACT rest ;
unsupportedChange  : (ARCHIVE | PARTITION COLUMN | UPDATE COLUMNS) rest ;
viewChange         : (ADD | DROP) rest ;

partitionSpec  : PARTITION '(' partitionValue (',' partitionValue)* ')' ;
partitionValue : name (('=' | '==') arithmetic)? ;
partitionRange : PARTITION '(' partitionBound (',' partitionBound)* ')' ;
partitionBound : name (comparator arithmetic)? ;

msck           : MSCK repair? TABLE tableName (partitionSpec | (ADD | DROP | SYNC) PARTITIONS)? ;
load           : LOAD DATA local? INPATH string overwriteFlag? INTO TABLE table ;
analyze        : ANALYZE TABLE table (COMPUTE STATISTICS forColumns? cacheMetadata? noScan? | cacheMetadata) ;
forColumns     : FOR COLUMNS names? ;
createMacro    : CREATE orReplace? temporary? MACRO functionName '(' macroColumns ')' expression ;
macroColumns   : ((columnDefinition | name) (',' (columnDefinition | name))*)? ;
dropMacro      : DROP temporary? MACRO ifExists? functionName ;
createFunction : CREATE temporary? FUNCTION functionName AS string (USING resource (',' resource)*)? ;
resource       : (WORD | FILE | ARCHIVE) string ;
dropFunction   : DROP temporary? FUNCTION ifExists? functionName ;

showDatabases      : SHOW DATABASES pattern? ;
showTables         : SHOW TABLES ((FROM | IN) name)? pattern? ;
showViews          : SHOW VIEWS ((FROM | IN) name)? pattern? ;
showColumns        : SHOW COLUMNS (FROM | IN) tableName ((FROM | IN) name)? pattern? ;
showPartitions     : SHOW PARTITIONS tableName partitionRange? where? orderBy? limit? ;
showCreateTable    : SHOW CREATE TABLE tableName ;
showCreateDatabase : SHOW CREATE DATABASE name ;
showProperties     : SHOW TBLPROPERTIES tableName ('(' string ')')? ;
showFunctions      : SHOW FUNCTIONS pattern? ;
pattern            : LIKE? (string | name) ;
describeDatabase   : (DESCRIBE | DESC) DATABASE extended? name ;
describeFunction   : (DESCRIBE | DESC) FUNCTION extended? (functionName | anyName) ;
anyName            : . ;
describeTable      : (DESCRIBE | DESC) (extended | formatted)? tableName partitionSpec? columnPath? ;
columnPath         : name ('.' name)* ;

// These are recognised only to be refused by name.
needsAcid : (START TRANSACTION | TRANSACTION_END | (SHOW | ABORT) TRANSACTIONS) rest ;
unsupported
    : ( UNSUPPORTED_VERB
      | (CREATE | DROP | ALTER | SHOW) (MATERIALIZED (VIEW | VIEWS) | UNSUPPORTED_OBJECT)
      | SHOW (UNSUPPORTED_VERB | CURRENT UNSUPPORTED_OBJECT | TABLE EXTENDED | EXTENDED TABLES)
      ) rest
    ;
rest : ~EOF* ;

ifExists      : IF EXISTS ;
ifNotExists   : IF NOT EXISTS ;
orReplace     : OR REPLACE ;
external      : EXTERNAL ;
temporary     : TEMPORARY ;
transactional : TRANSACTIONAL ;
cascade       : CASCADE ;
purge         : PURGE ;
force         : FORCE ;
first         : FIRST ;
repair        : REPAIR ;
local         : LOCAL ;
overwriteFlag : OVERWRITE ;
extended      : EXTENDED ;
formatted     : FORMATTED ;
noScan        : NOSCAN ;
cacheMetadata : CACHE METADATA ;
