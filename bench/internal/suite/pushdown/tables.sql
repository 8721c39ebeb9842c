-- name: daily
CREATE EXTERNAL TABLE IF NOT EXISTS daily (id BIGINT, member BIGINT, amount DECIMAL(9,2)) PARTITIONED BY (day INT)
STORED AS PARQUET LOCATION '${data}/daily';
MSCK REPAIR TABLE daily;
-- duckdb
CREATE VIEW daily AS FROM read_parquet('${data}/daily/**/*.parquet');
