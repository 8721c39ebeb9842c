-- Hive 2.3.10 prints the rows in kinds.out for this script, after declare.sql.
SELECT id, shout(s), counter() FROM t;
SELECT overloaded(id), overloaded(CAST(id AS FLOAT)), overloaded(1.5BD * id), overloaded(CAST(s AS VARCHAR(3))),
  overloaded(split(s, ' '), 'x', id) FROM t;
SELECT wrap('b', id > 1), wrap('t', CAST(id AS TINYINT)), wrap('f', CAST(id / 10 AS FLOAT)), wrap('d', CAST(id * 1.1 + 0.01 AS DECIMAL(20, 2))),
  wrap('day', date_add('2024-02-27', id)), wrap('at', CAST(concat('2024-03-01 12:00:0', id, '.123456789') AS TIMESTAMP)),
  wrap('v', CAST(s AS VARCHAR(5))), wrap('bytes', CAST(substr(s, 1, 1) AS BINARY)).bytes FROM t;
SELECT wrap('nested', named_struct('words', split(s, ' '), 'by_id', map(id, array(s, NULL)))) FROM t;
SELECT words(s) FROM t;
SELECT id, word, size FROM t LATERAL VIEW OUTER words(s) w WHERE word IS NOT NULL OR size IS NULL;
SELECT id % 2 AS odd, mean(id), longest(s) FROM t GROUP BY id % 2 ORDER BY odd;
SELECT mean(id), longest(s) FROM t WHERE id > 9;
SELECT id, longest(s) OVER (ORDER BY id ROWS 1 PRECEDING) FROM t;
SELECT reflect('java.lang.Math', 'max', id, 3), java_method('org.apache.commons.lang3.StringUtils', 'defaultString', s) FROM t;
