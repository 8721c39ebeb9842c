-- A web shop's log, with JSON, URLs, dates as text and nested columns. Every value comes from a hash of the row's number.
CREATE MACRO draw(i, salt, n) AS (hash((i * 64 + salt) * 1024 + 7) % n::UBIGINT)::BIGINT;
CREATE MACRO skewed(i, salt, n) AS floor(pow(draw(i, salt, 1000000) / 1e6, 3) * n)::BIGINT;
CREATE MACRO march_second(i) AS 1709251200 + draw(i, 2, 2592000);

CREATE TABLE events AS
SELECT i AS event_id,
  'u' || lpad(skewed(i, 1, (${rows} // 8))::VARCHAR, 8, '0') AS user_id,
  strftime(make_timestamp(march_second(i) * 1000000), '%Y-%m-%d %H:%M:%S') AS ts,
  march_second(i) * 1000 + draw(i, 3, 1000) AS ts_ms,
  ['view', 'view', 'view', 'click', 'click', 'cart', 'order', 'search'][1 + draw(i, 4, 8)] AS action,
  'https://' || ['shop', 'm', 'app', 'www'][1 + draw(i, 5, 4)] || '.example.com/'
    || ['item', 'list', 'search', 'user', 'cart'][1 + draw(i, 6, 5)] || '/' || skewed(i, 7, 200000)
    || '?from=' || ['home', 'push', 'ad', 'mail'][1 + draw(i, 8, 4)] || '&page=' || draw(i, 9, 50) AS url,
  'Mozilla/5.0 (' || ['iPhone; CPU iPhone OS ', 'Linux; Android ', 'Windows NT ', 'Macintosh; Mac OS X '][1 + draw(i, 10, 4)]
    || (8 + draw(i, 11, 9)) || ') AppleWebKit/537.36 ' || ['Chrome', 'Safari', 'Firefox', 'Edg', 'spider'][1 + draw(i, 12, 5)]
    || '/' || (90 + draw(i, 13, 30)) || '.0.' || draw(i, 14, 6000) AS ua,
  draw(i, 15, 4000000000) AS ip,
  '{"common":{"mid":"m' || draw(i, 16, 900000) || '","ch":"' || ['web', 'oppo', 'apple', 'xiaomi'][1 + draw(i, 17, 4)]
    || '","vc":"v2.' || draw(i, 18, 9)
    || '"},"page":{"id":"p' || draw(i, 19, 40) || '","during":' || draw(i, 20, 20000) || ',"title":"商品 \"' || draw(i, 21, 999)
    || '\""},"shown":[{"pos":' || draw(i, 22, 5) || ',"item":"' || draw(i, 23, 99)
    || '"},{"pos":' || draw(i, 24, 5) || ',"item":"' || draw(i, 25, 99)
    || '"}],"kind":"k' || draw(i, 26, 12) || '","n":' || draw(i, 27, 100) || '}' AS payload,
  array_to_string(list_transform(range(1 + draw(i, 28, 4)), lambda j: 't' || draw(i * 8 + j, 29, 300)), ',') AS tags,
  CASE WHEN draw(i, 30, 10) > 0 THEN (draw(i, 31, 100000) / 100)::DECIMAL(12, 2) END AS amount,
  draw(i, 32, 5000) AS latency,
  {'os': ['ios', 'android', 'windows', 'mac'][1 + draw(i, 10, 4)], 'model': 'model-' || draw(i, 33, 400),
   'screen': {'w': draw(i, 34, 2000), 'h': draw(i, 35, 3000)}, 'token': md5(i::VARCHAR)} AS device,
  list_transform(range(draw(i, 36, 4)),
    lambda j: {'sku': 's' || draw(i * 4 + j, 37, 5000), 'qty': 1 + draw(i * 4 + j, 38, 5)}) AS items,
  map(['lang', 'net', 'ab'],
    [['zh', 'en', 'de'][1 + draw(i, 39, 3)], ['wifi', '4g', '5g'][1 + draw(i, 40, 3)], 'g' || draw(i, 41, 20)]) AS props
FROM range(${rows}) r(i);

COPY events TO '${data}/events' (${layout}, PER_THREAD_OUTPUT);

-- Each user has three versions.
COPY (SELECT 'u' || lpad(i::VARCHAR, 8, '0') AS user_id, 'name ' || draw(i, 1, 90000) AS name, 'city' || skewed(i, 2, 300) AS city,
             ['2024-01-01', '2024-03-11', '2024-03-21'][version] AS start_date,
             ['2024-03-10', '2024-03-20', '9999-12-31'][version] AS end_date
      FROM range(${rows} // 8) r(i), range(1, 4) v(version))
TO '${data}/users' (${layout}, PER_THREAD_OUTPUT);

COPY (SELECT i * 2000000 AS lo, i * 2000000 + 1999999 AS hi, 'region' || draw(i, 1, 30) AS region FROM range(2000) r(i))
TO '${data}/ip_ranges' (${layout}, PER_THREAD_OUTPUT);

-- Half of the events again, in four text formats.
CREATE VIEW half AS FROM events WHERE event_id < ${rows} // 2;
CREATE VIEW flat AS SELECT event_id, user_id, ts, action, url, ua, latency FROM half;

COPY (SELECT event_id, user_id, ts, action, url, device, latency FROM half) TO '${data}/log_json' (FORMAT json, PER_THREAD_OUTPUT);
COPY flat TO '${data}/log_csv' (FORMAT csv, HEADER false, FORCE_QUOTE *, PER_THREAD_OUTPUT);
COPY flat TO '${data}/log_tsv' (FORMAT csv, HEADER false, DELIMITER '\t', QUOTE '', PER_THREAD_OUTPUT);
COPY flat TO '${data}/log_gz' (FORMAT csv, HEADER false, DELIMITER '\t', QUOTE '', COMPRESSION gzip, PER_THREAD_OUTPUT);
