#!/bin/sh
# A nightly job as it would be written for a cluster.
set -eu
day=2024-03-01
landing=hdfs://namenode:8020/data/landing/clicks

printf '1,home\n2,cart\n3,home\n' >clicks.csv
hdfs dfs -test -d "$landing/dt=$day" || hdfs dfs -mkdir -p "$landing/dt=$day"
hadoop fs -put -f "$PWD/clicks.csv" "$landing/dt=$day/"

hive -e "
CREATE DATABASE IF NOT EXISTS web LOCATION '/user/hive/warehouse/web.db';
CREATE EXTERNAL TABLE IF NOT EXISTS web.clicks (id INT, page STRING) PARTITIONED BY (dt STRING)
  ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '$landing';
MSCK REPAIR TABLE web.clicks;"

cat >report.hql <<'SQL'
SET mapreduce.job.queuename=etl;
dfs -rm -r -f /reports/${day};
INSERT OVERWRITE DIRECTORY 'hdfs:///reports/${day}' ROW FORMAT DELIMITED FIELDS TERMINATED BY '|'
SELECT page, count(*) FROM clicks WHERE dt = '${day}' GROUP BY page ORDER BY page;
dfs -touchz /reports/${day}/_SUCCESS;
!quit
SQL
hdfs dfs -put -f report.hql /scripts/report.hql
beeline -u "jdbc:hive2://server:10000/web;principal=hive/_HOST@EXAMPLE.COM" -n etl --silent=true --outputformat=tsv2 \
  --showHeader=false --hivevar day=$day -f hdfs:///scripts/report.hql >/dev/null

echo "clicks: $(hive -S --database web -e 'SELECT count(*) FROM clicks')"
hadoop fs -getmerge "/reports/$day" report.txt
cat report.txt
hive -S -e "dfs -ls -C /reports/*/_*"
