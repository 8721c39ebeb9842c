-- A greengrocer's tables. Run this from the folder that holds examples/.
-- The external tables read the text files where they are.
CREATE EXTERNAL TABLE customers_csv (id INT, name STRING, city STRING, joined DATE)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ','
LOCATION 'examples/shop/customers'
TBLPROPERTIES ('skip.header.line.count' = '1');

CREATE EXTERNAL TABLE products_csv (id INT, name STRING, kind STRING, price DECIMAL(7,2))
ROW FORMAT DELIMITED FIELDS TERMINATED BY ','
LOCATION 'examples/shop/products'
TBLPROPERTIES ('skip.header.line.count' = '1');

CREATE EXTERNAL TABLE orders_csv (id INT, customer INT, product INT, kilos INT, dt STRING)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' NULL DEFINED AS ''
LOCATION 'examples/shop/orders'
TBLPROPERTIES ('skip.header.line.count' = '1');

CREATE EXTERNAL TABLE visits (customer INT, at STRING, url STRING, device STRUCT<os: STRING, width: INT>, seen ARRAY<STRING>)
ROW FORMAT SERDE 'org.apache.hive.hcatalog.data.JsonSerDe'
LOCATION 'examples/shop/visits';

-- Copies in Parquet, in the warehouse. The orders have a partition for each day.
CREATE TABLE customers STORED AS PARQUET AS SELECT * FROM customers_csv;
CREATE TABLE products STORED AS PARQUET AS SELECT * FROM products_csv;

CREATE TABLE orders (id INT, customer INT, product INT, kilos INT) PARTITIONED BY (dt STRING) STORED AS PARQUET;
INSERT INTO orders PARTITION (dt) SELECT * FROM orders_csv;
