-- The etl suite's kinds of work in other forms, so that no gain rests on one pattern, path or layout.

-- Patterns.

-- name: access_log
SELECT method, status, count(*), sum(CAST(bytes AS BIGINT)) FROM (
  SELECT regexp_extract(line, '^(\\S+) \\S+ \\S+ \\[([^\\]]+)\\] "(\\w+) ', 3) AS method,
         regexp_extract(line, '" (\\d{3}) (\\d+)$', 1) AS status,
         regexp_extract(line, '" (\\d{3}) (\\d+)$', 2) AS bytes
  FROM hits) t
GROUP BY method, status;
-- duckdb
SELECT method, tail.status, count(*), sum(tail.bytes::BIGINT) FROM (
  SELECT regexp_extract(line, '^(\S+) \S+ \S+ \[([^\]]+)\] "(\w+) ', 3) AS method,
         regexp_extract(line, '" (\d{3}) (\d+)$', ['status', 'bytes']) AS tail
  FROM hits)
GROUP BY 1, 2;

-- name: mask_phones
SELECT max(masked), count(DISTINCT substr(masked, 1, 8))
FROM (SELECT regexp_replace(phone, '(\\d{3})\\d{4}(\\d{4})', '$1****$2') AS masked FROM hits) t;
-- duckdb
SELECT max(masked), count(DISTINCT substr(masked, 1, 8))
FROM (SELECT regexp_replace(phone, '(\d{3})\d{4}(\d{4})', '\1****\2', 'g') AS masked FROM hits);
-- clickhouse
SELECT max(masked), count(DISTINCT substr(masked, 1, 8))
FROM (SELECT replaceRegexpAll(phone, '(\\d{3})\\d{4}(\\d{4})', '\\1****\\2') AS masked FROM hits);

-- name: valid_emails
SELECT count(*) FROM hits WHERE email RLIKE '^[A-Za-z0-9._+-]+@[a-z0-9-]+([.][a-z0-9-]+)*[.][a-z]{2,}$';
-- duckdb
SELECT count(*) FROM hits WHERE regexp_matches(email, '^[A-Za-z0-9._+-]+@[a-z0-9-]+([.][a-z0-9-]+)*[.][a-z]{2,}$');
-- clickhouse
SELECT count(*) FROM hits WHERE match(email, '^[A-Za-z0-9._+-]+@[a-z0-9-]+([.][a-z0-9-]+)*[.][a-z]{2,}$');

-- name: classify_agents
SELECT kind, count(*) FROM (
  SELECT CASE WHEN lower(ua) RLIKE 'iphone|ipad' THEN 'ios' WHEN ua RLIKE 'Android 1[0-3].*Chrome' THEN 'android'
              WHEN ua RLIKE '(?i)windows nt [0-9]+' THEN 'windows' ELSE 'other' END AS kind
  FROM events) t
GROUP BY kind;
-- duckdb
SELECT CASE WHEN regexp_matches(lower(ua), 'iphone|ipad') THEN 'ios' WHEN regexp_matches(ua, 'Android 1[0-3].*Chrome') THEN 'android'
            WHEN regexp_matches(ua, '(?i)windows nt [0-9]+') THEN 'windows' ELSE 'other' END, count(*)
FROM events GROUP BY 1;
-- clickhouse
SELECT CASE WHEN match(lower(ua), 'iphone|ipad') THEN 'ios' WHEN match(ua, 'Android 1[0-3].*Chrome') THEN 'android'
            WHEN match(ua, '(?i)windows nt [0-9]+') THEN 'windows' ELSE 'other' END, count(*)
FROM events GROUP BY 1;

-- name: clean_text
SELECT max(cleaned), sum(length(cleaned))
FROM (SELECT regexp_replace(regexp_replace(remark, '[^a-zA-Z一-龥 ]', ''), ' +', ' ') AS cleaned FROM hits) t;
-- duckdb
SELECT max(cleaned), sum(length(cleaned))
FROM (SELECT regexp_replace(regexp_replace(remark, '[^a-zA-Z一-龥 ]', '', 'g'), ' +', ' ', 'g') AS cleaned FROM hits);
-- clickhouse
SELECT max(cleaned), sum(lengthUTF8(cleaned))
FROM (SELECT regexp_replace(regexp_replace(remark, '[^a-zA-Z一-龥 ]', ''), ' +', ' ') AS cleaned FROM hits);

-- JSON with spaces, escapes, missing keys and NULL documents.

-- name: json_deep
SELECT get_json_object(doc, '$.buyer.address.city'), sum(CAST(get_json_object(doc, '$.lines[1].price') AS DOUBLE)),
       count(get_json_object(doc, '$.coupon')), sum(length(get_json_object(doc, '$.note')))
FROM hits GROUP BY get_json_object(doc, '$.buyer.address.city');
-- duckdb
SELECT j[1], sum(j[2]::DOUBLE), count(j[3]), sum(length(j[4]))
FROM (SELECT json_extract_string(doc, ['$.buyer.address.city', '$.lines[1].price', '$.coupon', '$.note']) j FROM hits) GROUP BY 1;
-- clickhouse
SELECT JSONExtractString(doc, 'buyer', 'address', 'city'), sum(JSONExtractFloat(doc, 'lines', 2, 'price')),
       countIf(JSONHas(doc, 'coupon')), sum(lengthUTF8(JSONExtractString(doc, 'note')))
FROM hits GROUP BY 1;

-- name: json_filter
SELECT get_json_object(doc, '$.coupon'), count(*) FROM hits
WHERE get_json_object(doc, '$.buyer.vip') = 'true' AND get_json_object(doc, '$.coupon') IS NOT NULL
GROUP BY get_json_object(doc, '$.coupon');
-- duckdb
SELECT j[2], count(*) FROM (SELECT json_extract_string(doc, ['$.buyer.vip', '$.coupon']) j FROM hits)
WHERE j[1] = 'true' AND j[2] IS NOT NULL GROUP BY 1;
-- clickhouse
SELECT JSONExtractString(doc, 'coupon'), count(*) FROM hits
WHERE JSONExtractBool(doc, 'buyer', 'vip') AND JSONHas(doc, 'coupon') GROUP BY 1;

-- name: json_tuple_twice
SELECT ch, vc, max(kind) FROM events
LATERAL VIEW json_tuple(payload, 'common', 'kind') a AS common, kind
LATERAL VIEW json_tuple(common, 'ch', 'vc') b AS ch, vc
GROUP BY ch, vc;
-- duckdb
SELECT j[1], j[2], max(j[3]) FROM (SELECT json_extract_string(payload, ['$.common.ch', '$.common.vc', '$.kind']) j FROM events)
GROUP BY 1, 2;
-- clickhouse
SELECT JSONExtractString(payload, 'common', 'ch'), JSONExtractString(payload, 'common', 'vc'), max(JSONExtractString(payload, 'kind'))
FROM events GROUP BY 1, 2;

-- name: json_array
SELECT tag, count(*) FROM hits
LATERAL VIEW explode(split(regexp_replace(get_json_object(doc, '$.tags'), '[\\[\\]"]', ''), ',')) t AS tag
GROUP BY tag;
-- duckdb
SELECT tag, count(*) FROM (SELECT unnest(json_extract_string(doc, '$.tags[*]')) tag FROM hits) GROUP BY 1;
-- clickhouse
SELECT arrayJoin(JSONExtract(ifNull(doc, '{}'), 'tags', 'Array(String)')) tag, count(*) FROM hits GROUP BY tag;

-- Dates in other layouts.

-- name: reformat_dates
SELECT month, count(*) FROM (SELECT from_unixtime(unix_timestamp(local_time, 'dd/MM/yyyy HH:mm'), 'yyyy-MM') AS month FROM hits) t
GROUP BY month;
-- duckdb
SELECT strftime(strptime(local_time, '%d/%m/%Y %H:%M'), '%Y-%m'), count(*) FROM hits GROUP BY 1;
-- clickhouse
SELECT formatDateTime(parseDateTime(local_time, '%d/%m/%Y %H:%i'), '%Y-%m'), count(*) FROM hits GROUP BY 1;

-- name: month_names
SELECT min(unix_timestamp(log_time, 'dd/MMM/yyyy:HH:mm:ss')), max(unix_timestamp(iso_time, "yyyy-MM-dd'T'HH:mm:ss.SSS'Z'")) FROM hits;
-- duckdb
SELECT min(epoch_ms(strptime(log_time, '%d/%b/%Y:%H:%M:%S')) // 1000), max(epoch_ms(strptime(iso_time, '%Y-%m-%dT%H:%M:%S.%gZ')) // 1000)
FROM hits;
-- clickhouse
SELECT min(toUnixTimestamp(parseDateTime(log_time, '%d/%b/%Y:%H:%i:%S'))), max(toUnixTimestamp(toDateTime(substr(iso_time, 1, 19))))
FROM hits;

-- name: retention
SELECT last_day(signed_up), avg(datediff(substr(iso_time, 1, 10), signed_up)), max(date_add(signed_up, 30))
FROM hits GROUP BY last_day(signed_up);
-- duckdb
SELECT last_day(signed_up::DATE), avg(substr(iso_time, 1, 10)::DATE - signed_up::DATE), max(signed_up::DATE + 30) FROM hits GROUP BY 1;
-- clickhouse
SELECT toLastDayOfMonth(toDate(signed_up)), avg(toDate(substr(iso_time, 1, 10)) - toDate(signed_up)), max(toDate(signed_up) + 30)
FROM hits GROUP BY 1;

-- Strings.

-- name: split_index
SELECT split(url, '/')[3], split(ts, ' ')[0], count(*) FROM events GROUP BY split(url, '/')[3], split(ts, ' ')[0];
-- duckdb
SELECT split_part(url, '/', 4), split_part(ts, ' ', 1), count(*) FROM events GROUP BY 1, 2;
-- clickhouse
SELECT splitByChar('/', assumeNotNull(url))[4], splitByChar(' ', assumeNotNull(ts))[1], count(*) FROM events GROUP BY 1, 2;

-- name: str_to_map
SELECT m['src'], sum(CAST(m['depth'] AS INT)) FROM (SELECT str_to_map(params, '&', '=') AS m FROM hits) t GROUP BY m['src'];
-- duckdb
SELECT regexp_extract(params, '(?:^|&)src=([^&]*)', 1), sum(regexp_extract(params, '(?:^|&)depth=([^&]*)', 1)::INT) FROM hits GROUP BY 1;
-- clickhouse
SELECT m['src'], sum(toInt32(m['depth'])) FROM (SELECT str_to_map(assumeNotNull(params), '=', '&') AS m FROM hits) GROUP BY 1;

-- Nested columns.

-- name: nested_filter
SELECT device.model, count(*), max(url) FROM events WHERE device.os = 'ios' AND device.screen.w > 1900 GROUP BY device.model;

-- name: nested_skip
SELECT visit.page.section, sum(visit.seconds), max(visit.page.title) FROM hits
WHERE visit.serial BETWEEN 5000 AND 60000 GROUP BY visit.page.section;

-- name: posexplode
SELECT place, count(*), sum(score) FROM hits LATERAL VIEW posexplode(scores) t AS place, score
WHERE NOT array_contains(scores, 7) GROUP BY place;
-- duckdb
SELECT place - 1, count(*), sum(score)
FROM (SELECT generate_subscripts(scores, 1) place, unnest(scores) score FROM hits WHERE NOT list_contains(scores, 7)) GROUP BY 1;
-- clickhouse
SELECT place - 1, count(*), sum(score) FROM hits ARRAY JOIN scores AS score, arrayEnumerate(scores) AS place
WHERE NOT has(scores, 7) GROUP BY 1;

-- name: explode_map
SELECT name, setting, count(*) FROM events LATERAL VIEW explode(props) t AS name, setting GROUP BY name, setting;
-- duckdb
SELECT name, setting, count(*) FROM (SELECT unnest(map_keys(props)) AS name, unnest(map_values(props)) AS setting FROM events)
GROUP BY 1, 2;
-- clickhouse
SELECT name, setting, count(*) FROM events ARRAY JOIN mapKeys(props) AS name, mapValues(props) AS setting GROUP BY 1, 2;

-- Joins on ranges and on OR.

-- name: left_range_join
SELECT b.band, count(*) FROM events e LEFT JOIN bands b ON e.amount >= b.low AND e.amount < b.high
WHERE e.action = 'cart' GROUP BY b.band;
-- clickhouse
SELECT if(e.amount < b.high, b.band, NULL), count(*)
FROM (SELECT amount, materialize(0) k FROM events WHERE action = 'cart') e
ASOF LEFT JOIN (SELECT *, materialize(0) k FROM bands) b ON e.k = b.k AND e.amount >= b.low
GROUP BY 1;

-- name: overlapping_ranges
SELECT c.channel, count(*), sum(e.amount) FROM events e JOIN campaigns c ON e.ts BETWEEN c.starts AND c.ends
WHERE e.action = 'order' GROUP BY c.channel;

-- name: semi_range_join
SELECT e.device.os, count(*) FROM events e
WHERE e.action = 'search' AND EXISTS (SELECT 1 FROM campaigns c WHERE c.starts <= e.ts AND e.ts <= c.ends)
GROUP BY e.device.os;
-- clickhouse
SELECT os, count(DISTINCT event_id)
FROM (SELECT event_id, ts, device.os os FROM events WHERE action = 'search') e JOIN campaigns c ON e.ts BETWEEN c.starts AND c.ends
GROUP BY os;

-- name: left_or_join
SELECT a.tier, count(*) FROM hits h LEFT JOIN accounts a ON h.email = a.email OR h.phone = a.phone
WHERE h.id < 100000 GROUP BY a.tier;

-- name: semi_or_join
SELECT count(*) FROM hits h
WHERE h.id < 100000 AND EXISTS (SELECT 1 FROM accounts a WHERE a.email = h.email OR a.phone = h.phone);
-- clickhouse
SELECT count(DISTINCT h.id) FROM hits h JOIN accounts a ON h.email = a.email OR h.phone = a.phone WHERE h.id < 100000;

-- Windows and aggregates.

-- name: top_three
SELECT place, count(*), sum(latency)
FROM (SELECT latency, row_number() OVER (PARTITION BY device.model, action ORDER BY latency DESC, event_id) place FROM events) t
WHERE place <= 3 GROUP BY place;

-- name: top_ranks
SELECT count(*), sum(amount)
FROM (SELECT amount, rank() OVER (PARTITION BY user_id ORDER BY amount DESC) place FROM events WHERE amount IS NOT NULL) t
WHERE place < 3;

-- name: collect_list
SELECT max(path), sum(length(path))
FROM (SELECT concat_ws('>', sort_array(collect_list(action))) AS path FROM events GROUP BY user_id) t;
-- duckdb
SELECT max(path), sum(length(path)) FROM (SELECT array_to_string(list_sort(list(action)), '>') AS path FROM events GROUP BY user_id);
-- clickhouse
SELECT max(path), sum(length(path)) FROM (SELECT arrayStringConcat(arraySort(groupArray(action)), '>') AS path FROM events GROUP BY user_id);

-- name: many_medians
SELECT device.model, percentile(ip, 0.5) FROM events GROUP BY device.model;
-- duckdb
SELECT device.model, quantile_cont(ip, 0.5) FROM events GROUP BY 1;
-- clickhouse
SELECT device.model, quantileExactInclusive(0.5)(ip) FROM events GROUP BY 1;

-- Text files.

-- name: scan_quoted_csv
SELECT substr(signed_up, 1, 7), count(*), max(remark), min(line) FROM hits_csv GROUP BY substr(signed_up, 1, 7);

-- name: scan_nested_json
SELECT visit.page.section, sum(size(scores)), max(remark) FROM hits_json GROUP BY visit.page.section;
-- duckdb
SELECT visit.page.section, sum(len(scores)), max(remark) FROM hits_json GROUP BY 1;
-- clickhouse
SELECT visit.page.section, sum(length(scores)), max(remark) FROM hits_json GROUP BY 1;

-- name: scan_pipes
SELECT section, sum(amount), count(amount), min(signed_up), max(phone) FROM hits_pipe GROUP BY section;
