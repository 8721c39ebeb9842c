-- The 40 functions that a survey of 11 public Hive repositories found most used, in that order. An aggregate keeps each
-- answer short. A query of the form "SELECT … FROM table" is also checked row by row.

-- name: sum
SELECT bucket, sum(number) FROM ${case}_values GROUP BY bucket;

-- name: count
SELECT bucket, count(nickname) FROM ${case}_values GROUP BY bucket;

-- name: max
SELECT bucket, max(name) FROM ${case}_values GROUP BY bucket;

-- name: substr
SELECT max(substr(name, 6, 8)) FROM ${case}_values;

-- name: if
SELECT max(if(number > 0, name, digits)) FROM ${case}_values;

-- name: concat
SELECT max(concat(name, '-', digits)) FROM ${case}_values;

-- name: cast
SELECT sum(CAST(digits AS BIGINT)), max(CAST(number AS STRING)) FROM ${case}_values;

-- name: unix_timestamp
SELECT sum(unix_timestamp(ts)) FROM ${case}_values;
-- duckdb
SELECT sum(epoch_ms(ts::TIMESTAMP) // 1000) FROM ${case}_values;

-- name: from_unixtime
SELECT max(from_unixtime(seconds)) FROM ${case}_values;
-- duckdb
SELECT max(strftime(make_timestamp(seconds * 1000000), '%Y-%m-%d %H:%M:%S')) FROM ${case}_values;

-- name: row_number
SELECT sum(place * (id % 7)) FROM (SELECT id, row_number() OVER (PARTITION BY bucket ORDER BY number, id) AS place FROM ${case}_values) t;

-- name: explode
SELECT count(*), sum(item) FROM ${case}_values LATERAL VIEW explode(numbers) t AS item;
-- duckdb
SELECT count(*), sum(item) FROM (SELECT unnest(numbers) AS item FROM ${case}_values);

-- name: date_add
SELECT max(date_add(dt, 7)) FROM ${case}_values;
-- duckdb
SELECT max(dt::DATE + 7) FROM ${case}_values;

-- name: get_json_object
SELECT max(get_json_object(doc, '$.user.name')) FROM ${case}_values;
-- duckdb
SELECT max(json_extract_string(doc, '$.user.name')) FROM ${case}_values;

-- name: min
SELECT bucket, min(fraction) FROM ${case}_values GROUP BY bucket;

-- name: date_format
SELECT max(date_format(ts, 'yyyyMMddHH')) FROM ${case}_values;
-- duckdb
SELECT max(strftime(ts::TIMESTAMP, '%Y%m%d%H')) FROM ${case}_values;

-- name: collect_set
SELECT sum(size(items)) FROM (SELECT collect_set(digits) AS items FROM ${case}_values GROUP BY bucket) t;
-- duckdb
SELECT sum(len(items)) FROM (SELECT list(DISTINCT digits) AS items FROM ${case}_values GROUP BY bucket);

-- name: regexp_replace
SELECT max(regexp_replace(ts, '[-: ]', '')) FROM ${case}_values;
-- duckdb
SELECT max(regexp_replace(ts, '[-: ]', '', 'g')) FROM ${case}_values;

-- name: length
SELECT sum(length(name)) FROM ${case}_values;

-- name: concat_ws
SELECT max(concat_ws('|', name, nickname, digits)) FROM ${case}_values;

-- name: split
SELECT max(split(csv, ',')[1]) FROM ${case}_values;
-- duckdb
SELECT max(string_split(csv, ',')[2]) FROM ${case}_values;

-- name: substring
SELECT max(substring(ts, 12)) FROM ${case}_values;

-- name: array
SELECT max(array(name, digits, csv)[CAST(id % 3 AS INT)]) FROM ${case}_values;
-- duckdb
SELECT max([name, digits, csv][1 + id % 3]) FROM ${case}_values;

-- name: year
SELECT sum(year(dt)) FROM ${case}_values;
-- duckdb
SELECT sum(year(dt::DATE)) FROM ${case}_values;

-- name: abs
SELECT sum(abs(number)) FROM ${case}_values;

-- name: round
SELECT sum(round(fraction, 2)) FROM ${case}_values;

-- name: coalesce
SELECT max(coalesce(nickname, name, 'nobody')) FROM ${case}_values;

-- name: nvl
SELECT sum(nvl(sometimes, 0)) FROM ${case}_values;
-- duckdb
SELECT sum(ifnull(sometimes, 0)) FROM ${case}_values;

-- name: avg
SELECT bucket, avg(fraction) FROM ${case}_values GROUP BY bucket;

-- name: lower
SELECT max(lower(name)) FROM ${case}_values;

-- name: rank
SELECT sum(place * (id % 7)) FROM (SELECT id, rank() OVER (PARTITION BY bucket ORDER BY fraction DESC) AS place FROM ${case}_values) t;

-- name: size
SELECT sum(size(numbers)) FROM ${case}_values;
-- duckdb
SELECT sum(len(numbers)) FROM ${case}_values;

-- name: datediff
SELECT sum(datediff(dt, ts)) FROM ${case}_values;
-- duckdb
SELECT sum(dt::DATE - ts::TIMESTAMP::DATE) FROM ${case}_values;

-- name: named_struct
SELECT max(named_struct('n', number, 'name', name)).name FROM ${case}_values;
-- duckdb
SELECT max({'n': number, 'name': name}).name FROM ${case}_values;

-- name: map_keys
SELECT max(map_keys(pairs)[1]) FROM ${case}_values;
-- duckdb
SELECT max(map_keys(pairs)[2]) FROM ${case}_values;

-- name: ceil
SELECT sum(ceil(fraction)) FROM ${case}_values;
-- duckdb
SELECT sum(ceil(fraction)::BIGINT) FROM ${case}_values;

-- name: date_sub
SELECT max(date_sub(ts, 30)) FROM ${case}_values;
-- duckdb
SELECT max(ts::TIMESTAMP::DATE - 30) FROM ${case}_values;

-- name: to_date
SELECT max(to_date(ts)) FROM ${case}_values;
-- duckdb
SELECT max(ts::TIMESTAMP::DATE) FROM ${case}_values;

-- name: trim
SELECT max(trim(padded)) FROM ${case}_values;

-- name: reflect
SELECT max(reflect('java.net.URLDecoder', 'decode', encoded, 'UTF-8')) FROM ${case}_values;
-- duckdb
SELECT max(url_decode(replace(encoded, '+', ' '))) FROM ${case}_values;

-- name: collect_list
SELECT sum(size(items)), count(items[0]) FROM (SELECT collect_list(digits) AS items FROM ${case}_values GROUP BY bucket) t;
-- duckdb
SELECT sum(len(items)), count(items[1]) FROM (SELECT list(digits) AS items FROM ${case}_values GROUP BY bucket);
