-- Each query must give the same rows on Spark as locally, on the tables of awkward.sql.

SELECT id, CAST(s AS TINYINT), CAST(s AS INT), CAST(s AS BIGINT), CAST(s AS FLOAT), CAST(s AS DOUBLE), CAST(s AS DECIMAL(7,2)),
  CAST(s AS BOOLEAN), s + 1, s > 1, abs(s), ceil(s), round(s) FROM numerals;
SELECT id, CAST(s AS DATE), CAST(s AS TIMESTAMP), to_date(s), year(s), month(s), hour(s), minute(s), second(s), date_add(s, 1), date_sub(s, -1),
  datediff(s, '2024-01-01'), last_day(s), last_day(s) = '2024-3-31', next_day(s, 'Fri'), add_months(s, 1), add_months(s, -13, 'yy/M/d HH') FROM stamps;
SELECT id, CAST(n AS TINYINT), CAST(n AS BOOLEAN), CAST(n % 1000000000000000 AS TIMESTAMP) IS NULL, CAST(n % 10000000000 AS TIMESTAMP),
  CAST(x AS TINYINT), CAST(x AS BIGINT), CAST(x AS BOOLEAN), CAST(x AS FLOAT), CAST(x AS STRING), CAST(x AS DECIMAL(20,2)),
  CAST(f AS INT), CAST(f AS DOUBLE), CAST(f AS DECIMAL(20,10)), CAST(fine AS STRING), concat(fine, ''), CAST(fine AS BOOLEAN),
  CAST(fine AS FLOAT), CAST(wide AS BIGINT), CAST(wide AS STRING), CAST(wide AS DOUBLE), CAST(seconds AS TIMESTAMP), CAST(n > 0 AS DECIMAL(3,1)) FROM numbers;
SELECT id, CAST(t AS BIGINT), CAST(t AS INT), CAST(t AS DOUBLE), CAST(t AS DECIMAL(20,1)), CAST(t AS BOOLEAN), CAST(t AS STRING),
  CAST(to_date(t) AS INT) FROM (SELECT id, CAST(s AS TIMESTAMP) AS t FROM stamps) t;
SELECT id, abs(n), abs(x), abs(fine), ceil(x), ceil(fine), ceil(n), round(x), round(x, 2), round(f, 1), round(fine, 2), round(n, -2), round(wide, -1),
  least(n, 1), least(x, 1), least(x, fine, n), greatest(x, 1), nvl(n, x), if(x > 0, n, fine), coalesce(fine, wide), hash(n) FROM numbers;
SELECT id, date_format(s, 'yyyy-MM-dd HH:mm:ss.SSS'), date_format(s, 'yy M d D h a E'), date_format(s, 'y年MMMM\'T\'EEEE Q') FROM stamps;
SELECT id, unix_timestamp(s), unix_timestamp(s, 'yyyy-MM-dd HH:mm:ss'), unix_timestamp(s, 'yyyy-MM-dd'), unix_timestamp(s, 'yy-M-d'),
  unix_timestamp(CAST(s AS TIMESTAMP)), unix_timestamp(CAST(s AS DATE)) FROM stamps;
SELECT id, unix_timestamp(s, 'yyyyMMdd'), unix_timestamp(s, 'yyyyMMddHHmmss'), unix_timestamp(s, 'yyyy-MM'), unix_timestamp(s, 'HH:mm'),
  unix_timestamp(s, 'dd/MMM/yyyy:HH:mm:ss'), unix_timestamp(s, 'yyyy-MM-dd\'T\'HH:mm'), unix_timestamp(s, 'yyyy-MM-dd HH:mm:ss.SSS') FROM stamps;
SELECT id, from_unixtime(n), from_unixtime(n, 'yyyyMMdd'), unix_timestamp() > 0 FROM numbers WHERE n < 1e13 OR n IS NULL;
SELECT id, upper(s), lower(s), length(s), trim(s), md5(s), substr(s, 2, 2), substring(s, -2), substr(substr(s, 2), id % 3 - 1, id % 4 - 1),
  replace(s, '', 'x'), replace(s, 'b', '$1'), concat(s, id), concat_ws(s, 'x', NULL, 'y'), least(s, 'b'), next_day('2024-03-01', s),
  hash(s), hash(id, s, CAST(s AS VARCHAR(2)), CAST(s AS CHAR(2)), CAST(s AS BINARY), id > 3, date_add('1969-12-25', id)) FROM words;
SELECT id, split(s, ','), split(s, ''), split(s, '\\|'), split(s, '.'), split(s, '\\s+'), split(s, '(?=b)'), split('a b,c', substr(s, 1, id % 2 * 0)),
  regexp_replace(s, '(a)|(b)', '[$2]'), regexp_replace(s, '^|$', '-'), regexp_replace(s, '\\W+', '\\$'), regexp_extract(s, '(a)?(b)', 1),
  regexp_extract(s, '(a*)b'), regexp_extract(s, 'x|(,*)(c)', 2), regexp_extract(s, '[^ ]+', 0), regexp_extract(s, '(?i)(A)?(.)', id % 3) FROM words;
SELECT id, reflect('java.net.URLEncoder', 'encode', s, 'UTF-8'), reflect('java.net.URLDecoder', 'decode', s, 'utf-8'),
  length(reflect('java.util.UUID', 'randomUUID')), length(substr(uuid(), 2)), uuid() = uuid(), sqrt(rand() - 2) FROM words;
SELECT id, get_json_object(s, '$.a'), get_json_object(s, '$.b'), get_json_object(s, '$.b.c'), get_json_object(s, '$.a.a.a'),
  get_json_object(s, '$.a[1].k'), get_json_object(s, '$.b.d[1]'), get_json_object(s, '$.b.d[3]'), get_json_object(s, '$.b.d[4]'),
  get_json_object(s, '$.b.d[9]'), get_json_object(s, '$.x-y_1'), get_json_object(s, '$[0].a'), get_json_object(s, '$[1][0]'),
  get_json_object(s, '$[2]') FROM documents;
SELECT id, parse_url(s, 'PROTOCOL'), parse_url(s, 'AUTHORITY'), parse_url(s, 'USERINFO'), parse_url(s, 'HOST'), parse_url(s, 'FILE'),
  parse_url(s, 'PATH'), parse_url(s, 'QUERY'), parse_url(s, 'REF'), parse_url(s, 'host'), parse_url(s, 'QUERY', 'k'), parse_url(s, 'QUERY', 'q'),
  parse_url(s, 'QUERY', 'e'), parse_url(s, 'QUERY', 'n'), parse_url(s, 'HOST', 'k') FROM urls;
SELECT * FROM nests;
SELECT id, size(xs), size(m), map_keys(m), map_values(m), sort_array(xs), sort_array(tags), array_contains(xs, 2.5), array_contains(xs, 7),
  array_contains(xs, double('NaN')), array_contains(tags, CAST(NULL AS STRING)), array_contains(array(1, id), 2.0), concat_ws('-', tags, 'z'),
  m[2], m[7], m[2][0], xs[-1], st.`inner`, hash(tags, named_struct('a', id, 'b', tags)), array(), array(NULL), array(id, 1.5),
  map('k', id, 'j', 1, 'k', 2), map(id, tags), named_struct('A', id, 'b c', NULL), struct(id, tags), if(id = 1, array(1), array(2.5)) FROM nests;
SELECT id, k, v FROM nests LATERAL VIEW explode(m) t AS k, v;
SELECT id % 2, sort_array(collect_list(s)), sort_array(collect_set(length(s))), min(s), max(s), count(s), grouping(id % 2) FROM words
  GROUP BY ROLLUP (id % 2);
SELECT id, row_number() OVER w, rank() OVER (ORDER BY s), first_value(s) OVER w, first_value(s, true) OVER (ORDER BY id DESC),
  lag(nullif(s, ''), 1) IGNORE NULLS OVER w, lead(nullif(s, 'abc'), 2, 'none') IGNORE NULLS OVER w,
  collect_list(s) OVER (ORDER BY id ROWS 1 PRECEDING) FROM words WINDOW w AS (ORDER BY id);
SELECT sum(n), avg(n), sum(fine), avg(fine), avg(wide), min(x), max(x), sum(f), count(DISTINCT x), size(collect_set(x)) FROM numbers;
SET hive.local.time.zone=America/New_York;
SELECT id, unix_timestamp(s), unix_timestamp(CAST(s AS TIMESTAMP)), from_unixtime(unix_timestamp(s)), date_format(s, 'HH') FROM stamps;
SET hive.local.time.zone=GMT+8;
SELECT id, unix_timestamp(s, 'yyyyMMdd'), from_unixtime(id * 100000000) FROM stamps;
