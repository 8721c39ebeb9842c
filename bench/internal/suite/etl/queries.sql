-- What Hive jobs spend their time on.

-- JSON in a column.

-- name: get_json_object
SELECT get_json_object(payload, '$.common.ch') AS c, sum(CAST(get_json_object(payload, '$.page.during') AS BIGINT)),
       max(get_json_object(payload, '$.shown[1].item'))
FROM events GROUP BY get_json_object(payload, '$.common.ch');
-- duckdb
SELECT j[1], sum(j[2]::BIGINT), max(j[3])
FROM (SELECT json_extract_string(payload, ['$.common.ch', '$.page.during', '$.shown[1].item']) j FROM events) GROUP BY 1;
-- clickhouse
SELECT JSONExtractString(payload, 'common', 'ch'), sum(JSONExtractInt(payload, 'page', 'during')),
       max(JSONExtractString(payload, 'shown', 2, 'item'))
FROM events GROUP BY 1;

-- name: json_tuple
SELECT kind, sum(CAST(n AS BIGINT)) FROM events LATERAL VIEW json_tuple(payload, 'kind', 'n') j AS kind, n GROUP BY kind;
-- duckdb
SELECT j[1], sum(j[2]::BIGINT) FROM (SELECT json_extract_string(payload, ['kind', 'n']) j FROM events) GROUP BY 1;
-- clickhouse
SELECT j.1, sum(j.2) FROM (SELECT JSONExtract(assumeNotNull(payload), 'Tuple(kind String, n Int64)') j FROM events) GROUP BY 1;

-- Patterns.

-- name: regexp_extract
SELECT regexp_extract(ua, '(Chrome|Safari|Firefox|Edg)/([0-9]+)', 2), count(*)
FROM events GROUP BY regexp_extract(ua, '(Chrome|Safari|Firefox|Edg)/([0-9]+)', 2);

-- name: regexp_replace
SELECT regexp_replace(url, '[0-9]+', 'N'), count(*) FROM events GROUP BY regexp_replace(url, '[0-9]+', 'N');
-- duckdb
SELECT regexp_replace(url, '[0-9]+', 'N', 'g'), count(*) FROM events GROUP BY 1;

-- name: rlike
SELECT count(*) FROM events WHERE ua RLIKE '(?i)bot|spider|crawl' OR url RLIKE '/item/[0-9]{5}[?]';
-- duckdb
SELECT count(*) FROM events WHERE regexp_matches(ua, '(?i)bot|spider|crawl') OR regexp_matches(url, '/item/[0-9]{5}[?]');
-- clickhouse
SELECT count(*) FROM events WHERE match(ua, '(?i)bot|spider|crawl') OR match(url, '/item/[0-9]{5}[?]');

-- name: like
SELECT count(*) FROM events WHERE url LIKE '%/item/%from=ad%' AND ua LIKE '%Android%';

-- Strings.

-- name: parse_url
SELECT parse_url(url, 'HOST'), parse_url(url, 'QUERY', 'from'), count(*)
FROM events GROUP BY parse_url(url, 'HOST'), parse_url(url, 'QUERY', 'from');
-- duckdb
SELECT split_part(url, '/', 3), regexp_extract(url, '[?&]from=([^&]*)', 1), count(*) FROM events GROUP BY 1, 2;
-- clickhouse
SELECT domain(url), extractURLParameter(url, 'from'), count(*) FROM events GROUP BY 1, 2;

-- name: split_explode
SELECT tag, count(*) FROM events LATERAL VIEW explode(split(tags, ',')) t AS tag GROUP BY tag;
-- duckdb
SELECT tag, count(*) FROM (SELECT unnest(string_split(tags, ',')) tag FROM events) GROUP BY 1;
-- clickhouse
SELECT arrayJoin(splitByChar(',', assumeNotNull(tags))) tag, count(*) FROM events GROUP BY tag;

-- name: string_functions
SELECT count(DISTINCT concat_ws('_', upper(substr(user_id, 1, 6)), lpad(CAST(latency AS STRING), 5, '0'), trim(action))) FROM events;
-- clickhouse
SELECT count(DISTINCT concat_ws('_', upper(substr(user_id, 1, 6)), lpad(toString(latency), 5, '0'), trim(action))) FROM events;

-- name: md5
SELECT max(md5(concat(user_id, ts))) FROM events;
-- clickhouse
SELECT max(lower(hex(MD5(concat(user_id, ts))))) FROM events;

-- Dates held as text and as numbers.

-- name: parse_dates
SELECT date_format(ts, 'yyyyMMdd'), max(unix_timestamp(ts, 'yyyy-MM-dd HH:mm:ss')) FROM events GROUP BY date_format(ts, 'yyyyMMdd');
-- duckdb
SELECT strftime(ts::TIMESTAMP, '%Y%m%d'), max(epoch(strptime(ts, '%Y-%m-%d %H:%M:%S')))::BIGINT FROM events GROUP BY 1;
-- clickhouse
SELECT formatDateTime(toDateTime(ts), '%Y%m%d'), max(toUnixTimestamp(parseDateTime(ts, '%Y-%m-%d %H:%i:%s'))) FROM events GROUP BY 1;

-- name: from_unixtime
SELECT from_unixtime(ts_ms DIV 1000, 'yyyy-MM-dd HH'), count(*) FROM events GROUP BY from_unixtime(ts_ms DIV 1000, 'yyyy-MM-dd HH');
-- duckdb
SELECT strftime(epoch_ms(ts_ms), '%Y-%m-%d %H'), count(*) FROM events GROUP BY 1;
-- clickhouse
SELECT fromUnixTimestamp(intDiv(ts_ms, 1000), '%Y-%m-%d %H'), count(*) FROM events GROUP BY 1;

-- Nested columns.

-- name: struct_field
SELECT device.os, max(device.screen.w) FROM events GROUP BY device.os;

-- name: map_lookup
SELECT props['net'], sum(size(items)) FROM events WHERE props['lang'] = 'zh' GROUP BY props['net'];
-- duckdb
SELECT props['net'], sum(len(items)) FROM events WHERE props['lang'] = 'zh' GROUP BY 1;
-- clickhouse
SELECT props['net'], sum(length(items)) FROM events WHERE props['lang'] = 'zh' GROUP BY 1;

-- name: explode_structs
SELECT item.sku, sum(item.qty) FROM events LATERAL VIEW explode(items) t AS item GROUP BY item.sku;
-- duckdb
SELECT item.sku, sum(item.qty) FROM (SELECT unnest(items) item FROM events) GROUP BY 1;
-- clickhouse
SELECT item.sku, sum(item.qty) FROM events ARRAY JOIN items AS item GROUP BY 1;

-- Windows and aggregates.

-- name: latest_row
SELECT action, count(*), max(url)
FROM (SELECT action, url, row_number() OVER (PARTITION BY user_id ORDER BY ts DESC, event_id) rn FROM events) t
WHERE rn = 1 GROUP BY action;

-- name: sessions
SELECT count(*) FROM (SELECT ts_ms - lag(ts_ms) OVER (PARTITION BY user_id ORDER BY ts_ms) gap FROM events) t
WHERE gap IS NULL OR gap > 1800000;

-- name: collect_set
SELECT sum(size(s)) FROM (SELECT collect_set(action) s FROM events GROUP BY user_id) t;
-- duckdb
SELECT sum(len(s)) FROM (SELECT list(DISTINCT action) s FROM events GROUP BY user_id);
-- clickhouse
SELECT sum(length(s)) FROM (SELECT groupUniqArray(action) s FROM events GROUP BY user_id);

-- name: percentile
SELECT action, percentile(latency, 0.5), percentile(latency, 0.99) FROM events GROUP BY action;
-- duckdb
SELECT action, quantile_cont(latency, 0.5), quantile_cont(latency, 0.99) FROM events GROUP BY action;
-- clickhouse
SELECT action, quantileExactInclusive(0.5)(latency), quantileExactInclusive(0.99)(latency) FROM events GROUP BY action;

-- name: distinct_users
SELECT substr(ts, 1, 10), count(DISTINCT user_id), count(DISTINCT CASE WHEN action = 'order' THEN user_id END), sum(amount)
FROM events GROUP BY substr(ts, 1, 10);

-- name: top_urls
SELECT url, count(*) n FROM events GROUP BY url ORDER BY n DESC, url LIMIT 20;

-- Joins that are not plain equalities.

-- name: history_join
SELECT u.city, sum(e.amount)
FROM events e JOIN users u ON e.user_id = u.user_id AND substr(e.ts, 1, 10) BETWEEN u.start_date AND u.end_date
GROUP BY u.city;

-- name: range_join
SELECT r.region, count(*) FROM events e JOIN ip_ranges r ON e.ip >= r.lo AND e.ip <= r.hi WHERE e.action = 'order' GROUP BY r.region;
-- clickhouse
SELECT r.region, count(*)
FROM (SELECT ip, materialize(0) k FROM events WHERE action = 'order') e
ASOF JOIN (SELECT *, materialize(0) k FROM ip_ranges) r ON e.k = r.k AND e.ip >= r.lo
WHERE e.ip <= r.hi GROUP BY r.region;

-- name: or_join
SELECT count(*) FROM events e JOIN ip_ranges r ON e.latency * 2000000 = r.lo OR e.ip = r.hi WHERE e.event_id < 200000;

-- Text files.

-- name: scan_json
SELECT device.os, count(*), sum(latency) FROM log_json WHERE action <> 'view' GROUP BY device.os;

-- name: scan_csv
SELECT action, count(*), max(url) FROM log_csv GROUP BY action;

-- name: scan_tsv
SELECT action, sum(latency), max(hour(ts)) FROM log_tsv GROUP BY action;

-- name: scan_gzip
SELECT action, sum(latency), max(ua) FROM log_gz GROUP BY action;
