-- Two days of one customer, who changes plan. Run it with: minihive test examples/pipeline
SOURCE tables.sql;

SET hivevar:dt=2024-03-01;
INSERT INTO raw.customers PARTITION (dt = '${dt}') (id, plan) VALUES (1, 'free');
INSERT INTO raw.events PARTITION (dt = '${dt}') (id, customer, at, kind, items) VALUES
  ('a', 1, '2024-03-01 09:00:00', 'ORDER', array(named_struct('sku', 'pear', 'kilos', 2, 'price', 2.50))),
  ('a', 1, '2024-03-01 09:00:05', 'ORDER', array(named_struct('sku', 'pear', 'kilos', 2, 'price', 2.50)));
INSERT INTO raw.events PARTITION (dt = '${dt}') (id, kind) VALUES ('robot', 'view');
SOURCE day.sql;

-- The event that was sent twice is kept once, and the robot's is dropped.
SELECT id, at, channel, kind FROM shop.events;
-- expect:
-- a | 2024-03-01 09:00:00 | direct | order

SET hivevar:dt=2024-03-02;
INSERT INTO raw.customers PARTITION (dt = '${dt}') (id, plan) VALUES (1, 'pro');
INSERT INTO raw.events PARTITION (dt = '${dt}') (id, customer, at, kind, items) VALUES
  ('b', 1, '2024-03-02 10:00:00', 'order', array(named_struct('sku', 'plum', 'kilos', 1, 'price', 3.00)));
SOURCE day.sql;

SELECT plan, valid_from, valid_to FROM shop.customer_history ORDER BY valid_from;
-- expect:
-- free | 2024-03-01 | 2024-03-01
-- pro | 2024-03-02 | 9999-12-31

SOURCE report.sql;
-- expect:
-- 2024-03-01 | all | 1 | 5.00
-- 2024-03-01 | free | 1 | 5.00
-- 2024-03-02 | all | 1 | 3.00
-- 2024-03-02 | pro | 1 | 3.00
