-- name: log_json
CREATE EXTERNAL TABLE IF NOT EXISTS log_json (
  event_id BIGINT, user_id STRING, ts STRING, action STRING, url STRING,
  device STRUCT<os:STRING, model:STRING, screen:STRUCT<w:BIGINT, h:BIGINT>, token:STRING>, latency BIGINT)
ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.JsonSerDe' LOCATION '${data}/log_json';
-- duckdb
CREATE VIEW log_json AS FROM read_ndjson('${data}/log_json/*', columns = {
  event_id: bigint, user_id: varchar, ts: varchar, action: varchar, url: varchar,
  device: 'struct(os varchar, model varchar, screen struct(w bigint, h bigint), token varchar)', latency: bigint});
-- clickhouse
CREATE VIEW log_json AS SELECT * FROM file('${data}/log_json/*', JSONEachRow,
  'event_id Int64, user_id String, ts String, action String, url String,
  device Tuple(os String, model String, screen Tuple(w Int64, h Int64), token String), latency Int64');

-- name: log_csv
CREATE EXTERNAL TABLE IF NOT EXISTS log_csv (
  event_id STRING, user_id STRING, ts STRING, action STRING, url STRING, ua STRING, latency STRING)
ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde' LOCATION '${data}/log_csv';
-- duckdb
CREATE VIEW log_csv AS FROM read_csv('${data}/log_csv/*', auto_detect = false, header = false,
  columns = {event_id: varchar, user_id: varchar, ts: varchar, action: varchar, url: varchar, ua: varchar, latency: varchar});
-- clickhouse
CREATE VIEW log_csv AS SELECT * FROM file('${data}/log_csv/*', CSV,
  'event_id String, user_id String, ts String, action String, url String, ua String, latency String');

-- name: log_tsv
CREATE EXTERNAL TABLE IF NOT EXISTS log_tsv (
  event_id BIGINT, user_id STRING, ts TIMESTAMP, action STRING, url STRING, ua STRING, latency BIGINT)
ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t' LOCATION '${data}/log_tsv';
-- duckdb
CREATE VIEW log_tsv AS FROM read_csv('${data}/log_tsv/*', auto_detect = false, header = false, delim = '\t', quote = '',
  columns = {event_id: bigint, user_id: varchar, ts: timestamp, action: varchar, url: varchar, ua: varchar, latency: bigint});
-- clickhouse
CREATE VIEW log_tsv AS SELECT * FROM file('${data}/log_tsv/*', TabSeparated,
  'event_id Int64, user_id String, ts DateTime, action String, url String, ua String, latency Int64');

-- name: log_gz
CREATE EXTERNAL TABLE IF NOT EXISTS log_gz (
  event_id BIGINT, user_id STRING, ts TIMESTAMP, action STRING, url STRING, ua STRING, latency BIGINT)
ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t' LOCATION '${data}/log_gz';
-- duckdb
CREATE VIEW log_gz AS FROM read_csv('${data}/log_gz/*', auto_detect = false, header = false, delim = '\t', quote = '',
  columns = {event_id: bigint, user_id: varchar, ts: timestamp, action: varchar, url: varchar, ua: varchar, latency: bigint});
-- clickhouse
CREATE VIEW log_gz AS SELECT * FROM file('${data}/log_gz/*', TabSeparated,
  'event_id Int64, user_id String, ts DateTime, action String, url String, ua String, latency Int64');
