-- Values on which Spark's own functions and casts differ from Hive's, or might.

CREATE TABLE numerals STORED AS PARQUET AS SELECT posexplode(array(
  '12', ' 12.7\t', '-0', '+5', '.5', '5.', '.', '-', '1e3', '1E-2', '1e', '1d', '2.5f', '0x10', '0x1p3', '1_0', '1,5', '١٢', '12\u007f', '128',
  '2147483648', '-9223372036854775808', '9223372036854775808', '0.000000001', '99999.99999', '1e400', 'inf', '-Inf', 'Infinity', '-Infinity',
  'infinity', 'NaN', 'nan', '+NaN', '', ' ', 'true', 'FALSE', 'Off', 'no', ' no', '0', '00', NULL)) AS (id, s);

CREATE TABLE stamps STORED AS PARQUET AS SELECT posexplode(array(
  '2024-03-01', '2024-3-1', ' 2024-03-01 ', '2024-03-01 10:00:00', '2024-03-01T10:00:00', '2024-03-01 10:00', '2024-03-01T10:00',
  '2024-03-01 10', '2024-3-1 1:2:3', '2024-03-01 10:00:00.5', '2024-03-01 10:00:00.123456', '2024-03-01 10:00:00.', '2024-03-01T10:00:00Z',
  '2024-03-01 10:00:00+08:00', '2024-03-01 10:00:00 Asia/Tokyo', '2024-03-01 10:00:00 PM', '2024-03-01 24:00:00', '2024-03-01 24:00:01',
  '2024-03-01 10:60:00', '2024-03-01 23:59:60', '2024-03-01  10:00:00', '2024-03-01x', '2024-03-011', '2024-02-29', '2023-02-29',
  '2023-02-31 01:02:03', '2024-04-32', '2024-13-01', '2024-00-10', '24-03-01', '03-08-2024', '0001-01-01', '0000-01-01', '1582-10-10',
  '1969-12-31 23:59:59.5', '9999-12-31 23:59:59', '12024-03-01', '-2024-03-01', '2024', '2024-03', '20240301', '20230230', '2024031',
  '20240301100000', '202403011', '2024/03/01', '01/Mar/2024:10:00:00', '31/february/2024:10:00:00', '30/FEB/2024:10:00:00', '10:11:12', '25:00',
  '2024-03-10 02:30:00', '2024-11-03 01:30:00', '2024-01-31', '2023-11-30 12:00:00', 'today', '', NULL)) AS (id, s);

CREATE TABLE numbers STORED AS PARQUET AS
SELECT id, CAST(s AS BIGINT) AS n, CAST(s AS DOUBLE) AS x, CAST(s AS FLOAT) AS f, CAST(s AS DECIMAL(20,10)) AS fine,
  CAST(s AS DECIMAL(38,2)) AS wide, CAST(s AS DECIMAL(12,3)) AS seconds
FROM (SELECT posexplode(array('0', '-0.0', '1', '-1', '0.1', '0.5', '-0.5', '1.5', '2.5', '1.005', '0.00000001', '127.9', '300', '-86400.5',
  '1709287200', '1709287200123', '2147483648', '-62135596801', '1e18', '1e30', 'NaN', 'Infinity', NULL)) AS (id, s)) t;

CREATE TABLE words STORED AS PARQUET AS SELECT posexplode(array(
  'a,b,,c,', ',a', '', ' ', 'abc', 'ab', 'b', 'Straße É ǅ', '数据😀x', 'a.b|c', '$1\\', 'line\nbreak', ' padded\t', 'a+b c~*%41', '%zz', '%E6%95%B0%FF',
  'tu', 'SUN', 'Friday', 'thurs', NULL)) AS (id, s);

CREATE TABLE documents STORED AS PARQUET AS SELECT posexplode(array(
  '{"a":1,"b":{"c":"x","d":[1,2.50,1e2,null,"null",{"e":true}]}}', '{ "a" : [ 1 , { "k" : "é\\n" } ] , "b" : null }', '{"a":"","A":2}',
  '{"a":"it\'s"}', '{\'a\':1}', '{a:1}', '{"a":1} and more', '{"a":1,', '{"a":1,"z":}', '{"a":"\\d\\u00e9"}', '{"a":"tab\there"}',
  '{"a":12345678901234567890.5}', '{"a":-0.0}', '{"a":01}', '{"a":NaN}', '{"b":"{\\"c\\":1}"}', '{"a":{"a":{"a":1}}}', '{"x-y_1":7}',
  '[{"a":1},[2],null]', '[]', '5', '"a"', ' {"a":2}', '', NULL)) AS (id, s);

CREATE TABLE urls STORED AS PARQUET AS SELECT posexplode(array(
  'https://me:pw@example.com:8080/a/b.html?k=v&q=a b|c&k=2&e=&n#top', 'HTTP://Example.COM', 'http://example.com?k=1', 'http://example.com#k=1',
  'http://example.com/?', 'http://a_b.example/数据?q=%20', 'http://[::1]:80/p', 'http://[::1]/p', 'http://example.com:x/p', 'http://example.com:/p',
  'http://a@b@example.com/', 'http:///p', 'file:/tmp/x?k=3', 'mailto:me@example.com', 's3://bucket/key', '/p?k=1', ' http://example.com/p ',
  'http://example.com/p?kk=1&k=a=b', '', NULL)) AS (id, s);

CREATE TABLE nests (id INT, xs ARRAY<DOUBLE>, tags ARRAY<STRING>, m MAP<INT,ARRAY<CHAR(3)>>,
  st STRUCT<b:BINARY,at:TIMESTAMP,d:DECIMAL(20,10),inner:STRUCT<ok:BOOLEAN>>) STORED AS PARQUET;
INSERT INTO nests SELECT 1, array(2.5D, NULL, double('NaN'), -1e-7), array('b', NULL, 'a"\\', '', 'null', '数据\n'),
  map(2, array(CAST('a' AS CHAR(3)), NULL), 1, NULL),
  named_struct('b', unhex('00FF'), 'at', TIMESTAMP '2024-02-29 23:59:58.25', 'd', 0BD, 'inner', named_struct('ok', true));
INSERT INTO nests SELECT 2, array_remove(array(1D), 1D), array_remove(array('a'), 'a'), map(0, array_remove(array('a'), 'a')),
  named_struct('b', NULL, 'at', NULL, 'd', NULL, 'inner', named_struct('ok', NULL));
INSERT INTO nests (id) VALUES (3);
