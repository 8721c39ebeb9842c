-- name: hits_csv
CREATE EXTERNAL TABLE IF NOT EXISTS hits_csv (id STRING, email STRING, remark STRING, signed_up STRING, line STRING)
ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde' LOCATION '${data}/hits_csv';
-- duckdb
CREATE VIEW hits_csv AS FROM read_csv('${data}/hits_csv/*', auto_detect = false, header = false, quote = '"', escape = '"',
  columns = {id: varchar, email: varchar, remark: varchar, signed_up: varchar, line: varchar});
-- clickhouse
CREATE VIEW hits_csv AS SELECT * FROM file('${data}/hits_csv/*', CSV,
  'id String, email String, remark String, signed_up String, line String');

-- name: hits_json
CREATE EXTERNAL TABLE IF NOT EXISTS hits_json (
  id BIGINT, remark STRING, visit STRUCT<serial:BIGINT, page:STRUCT<section:STRING, title:STRING>, seconds:BIGINT>,
  scores ARRAY<BIGINT>, line STRING)
ROW FORMAT SERDE 'org.apache.hive.hcatalog.data.JsonSerDe' LOCATION '${data}/hits_json';
-- duckdb
CREATE VIEW hits_json AS FROM read_ndjson('${data}/hits_json/*', columns = {
  id: bigint, remark: varchar, visit: 'struct(serial bigint, page struct(section varchar, title varchar), seconds bigint)',
  scores: 'bigint[]', line: varchar});
-- clickhouse
CREATE VIEW hits_json AS SELECT * FROM file('${data}/hits_json/*', JSONEachRow,
  'id Int64, remark String, visit Tuple(serial Int64, page Tuple(section String, title String), seconds Int64),
  scores Array(Int64), line String');

-- name: hits_pipe
CREATE EXTERNAL TABLE IF NOT EXISTS hits_pipe (
  id BIGINT, signed_up DATE, amount DECIMAL(9,2), section STRING, params STRING, phone BIGINT)
ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' LOCATION '${data}/hits_pipe';
-- duckdb
CREATE VIEW hits_pipe AS FROM read_csv('${data}/hits_pipe/*', auto_detect = false, header = false, delim = '|', quote = '',
  nullstr = '\N', columns = {id: bigint, signed_up: date, amount: 'decimal(9,2)', section: varchar, params: varchar, phone: bigint});
-- clickhouse
SET format_csv_delimiter = '|';
CREATE VIEW hits_pipe AS SELECT * FROM file('${data}/hits_pipe/*', CSV,
  'id Int64, signed_up Date, amount Nullable(Decimal(9,2)), section String, params String, phone Int64');
