// Queries, and the statements that write their rows.
parser grammar Queries;

queryStatement : with? (destination with?)? union ;
query          : with? union ;
with           : WITH commonTable (',' commonTable)* ;
commonTable    : name columnNames? AS QUERY_OPEN query ')' ;

union       : queryTerm (setOperator queryTerm)* ;
setOperator : (UNION | INTERSECT | EXCEPT) (ALL | DISTINCT)? ;

// ORDER BY and its kin are parsed with the last term of a set operation; the builder lifts them to the whole.
queryTerm     : selectQuery | fromQuery | valuesQuery | nestedQuery ;
selectQuery   : select from? clauses ;
fromQuery     : from branch+ ;
branch        : destination? select lateralView* clauses ;
valuesQuery   : values finalClauses ;
nestedQuery   : QUERY_OPEN query ')' finalClauses ;
clauses       : where? groupBy? having? windows? qualify? finalClauses ;
finalClauses  : orderBy? clusterBy? distributeBy? sortBy? limit? ;

destination : insertInto | overwrite ;
insertInto  : INSERT INTO TABLE? table columnNames? ;
overwrite   : INSERT OVERWRITE (TABLE table ifNotExists? | directory) ;
directory   : local? DIRECTORY string rowFormat? fileFormat? ;
table       : tableName partitionSpec? ;

update       : UPDATE changedTable assignments where? ;
deletion     : DELETE FROM changedTable where? ;
merge        : MERGE INTO changedTable USING (tableReference | derivedTable) ON expression (matched | notMatched)+ ;
changedTable : tableName (AS? name)? ;
assignments  : SET assignment (',' assignment)* ;
assignment   : name ('.' name)? '=' expression ;
matched      : WHEN MATCHED onlyIf? THEN (UPDATE assignments | DELETE) ;
notMatched   : WHEN NOT MATCHED onlyIf? THEN INSERT columnNames? VALUES row ;
onlyIf       : AND expression ;

values : VALUES row (',' row)* ;
row    : expression ;

select
    : SELECT ((ALL | DISTINCT)? selectItem (',' selectItem)* | TRANSFORM '(' transformInput ')' transform)
    | (MAP | REDUCE) transformInput transform
    ;
selectItem      : allColumns | expression (AS? name | AS '(' names ')')? ;
allColumns      : '*' ;
transformInput  : argument (',' argument)* ;
transform
    : transformFormat (RECORDWRITER STRING)? USING string
      (AS ('(' transformOutput ')' | transformOutput))? transformFormat (RECORDREADER STRING)?
    ;
transformFormat : rowFormat? ;
transformOutput : outputColumn (',' outputColumn)* ;
outputColumn    : name dataType? ;

from          : FROM source ;
source        : sourceItem (join | lateralValues)* ;
join          : joinOperator sourceItem ((ON expression | using) lateralView*)? ;
joinOperator  : ',' | (INNER | CROSS | LEFT (OUTER | SEMI | ANTI)? | RIGHT OUTER? | FULL OUTER?)? JOIN ;
using         : USING '(' names ')' ;
sourceItem    : (tableReference | derivedTable | valuesTable | '(' source ')') lateralView* ;
tableReference: tableName properties? sample? asOf? (AS? name sample?)? ;
asOf          : FOR WORD AS OF expression ;
derivedTable  : QUERY_OPEN query ')' (AS? name columnNames?)? ;
valuesTable   : TABLE QUERY_OPEN query ')' AS? name columnNames? ;
lateralView   : LATERAL VIEW OUTER? tableFunction name (AS names)? ;
tableFunction : functionName call ;
lateralValues : ','? LATERAL TABLE QUERY_OPEN values ')' AS? name columnNames? ;
sample        : TABLESAMPLE '(' (bucketSample | splitSample) ')' ;
bucketSample  : BUCKET integer OUT OF integer (ON expressions)? ;
splitSample   : number (PERCENT | ROWS) | WORD ;

where        : WHERE expression ;
groupBy
    : GROUP BY ((ROLLUP | CUBE) '(' expressions ')' | '(' ')' | groupingSets | expressions (WITH (ROLLUP | CUBE) | groupingSets)?)
    ;
groupingSets : GROUPING SETS '(' groupingSet (',' groupingSet)* ')' ;
groupingSet  : '(' ')' | expression ;
having       : HAVING expression ;
windows      : WINDOW namedWindow (',' namedWindow)* ;
namedWindow  : name AS window ;
qualify      : QUALIFY expression ;
orderBy      : ORDER BY sortKeys ;
clusterBy    : CLUSTER BY expressions ;
distributeBy : DISTRIBUTE BY expressions ;
sortBy       : SORT BY sortKeys ;
sortKeys     : sortKey (',' sortKey)* ;
sortKey      : expression (ASC | DESC)? (NULLS (FIRST | LAST))? ;
limit        : LIMIT count ((',' | OFFSET) count)? ;
count        : integer | parameter ;
