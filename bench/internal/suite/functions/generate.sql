-- Two tables of the same columns. Each row's values follow from a number, which is the row's own in one table, and one of 1,000
-- in the other.
CREATE MACRO draw(v, salt, n) AS (hash(v, salt) % n::UBIGINT)::BIGINT;

CREATE MACRO values_from(kinds) AS TABLE
SELECT i AS id,
  i % 1000 AS bucket,
  draw(v, 1, 2000000000) - 1000000000 AS number,
  CASE WHEN draw(v, 2, 4) > 0 THEN draw(v, 3, 1000000000) END AS sometimes,
  draw(v, 4, 1000000000) / 1024 AS fraction,
  draw(v, 5, 1000000000)::VARCHAR AS digits,
  'User-' || draw(v, 6, 100000000) || '_' || ['Lisbon', 'Oslo', 'Kyoto', 'São Paulo'][1 + draw(v, 7, 4)] AS name,
  CASE WHEN draw(v, 8, 4) > 0 THEN 'nick' || draw(v, 9, 100000000) END AS nickname,
  '  item ' || draw(v, 10, 100000000) || '   ' AS padded,
  draw(v, 11, 100000) || ',' || draw(v, 12, 100000) || ',' || draw(v, 13, 100000) AS csv,
  'q%3Dred+pear%20' || draw(v, 14, 100000000) || '%26lang%3D%E4%B8%AD' AS encoded,
  '{"id":' || draw(v, 15, 100000000) || ',"user":{"name":"n' || draw(v, 16, 100000000) || '","age":' || draw(v, 17, 90) || '}}' AS doc,
  946684800 + draw(v, 18, 800000000) AS seconds,
  strftime(make_timestamp(seconds * 1000000), '%Y-%m-%d %H:%M:%S') AS ts,
  strftime(DATE '1970-01-01' + draw(v, 19, 2900000)::INT, '%Y-%m-%d') AS dt,
  list_transform(range(1 + draw(v, 20, 4)), lambda j: draw(v, 21 + j, 1000000000)) AS numbers,
  map(['a' || draw(v, 25, 100000000), 'b' || draw(v, 26, 100000000)], [1, 2]) AS pairs
FROM (SELECT i, CASE WHEN kinds IS NULL THEN i ELSE draw(i, 0, kinds) END AS v FROM range(${rows}) r(i));

COPY (FROM values_from(NULL)) TO '${data}/distinct_values' (${layout}, PER_THREAD_OUTPUT);
COPY (FROM values_from(1000)) TO '${data}/repeated_values' (${layout}, PER_THREAD_OUTPUT);
