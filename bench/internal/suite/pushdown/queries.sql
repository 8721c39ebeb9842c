-- Selectivity from 0.01% to 100%. Row groups of the sorted copy can be skipped; those of the shuffled copy cannot.

-- name: sorted-0.01%
SELECT count(*), sum(amount), max(note) FROM sorted WHERE id < ${rows} / 10000;
-- name: sorted-1%
SELECT count(*), sum(amount), max(note) FROM sorted WHERE id < ${rows} / 100;
-- name: sorted-10%
SELECT count(*), sum(amount), max(note) FROM sorted WHERE id < ${rows} / 10;
-- name: sorted-100%
SELECT count(*), sum(amount), max(note) FROM sorted WHERE id < ${rows};
-- name: shuffled-0.01%
SELECT count(*), sum(amount), max(note) FROM shuffled WHERE id < ${rows} / 10000;
-- name: shuffled-1%
SELECT count(*), sum(amount), max(note) FROM shuffled WHERE id < ${rows} / 100;
-- name: shuffled-10%
SELECT count(*), sum(amount), max(note) FROM shuffled WHERE id < ${rows} / 10;
-- name: shuffled-100%
SELECT count(*), sum(amount), max(note) FROM shuffled WHERE id < ${rows};

-- Outer joins: the same two conditions in ON and in WHERE, and a filter that must stay above the join.

-- name: left-on
SELECT count(*), count(m.city) FROM sorted e LEFT JOIN members m ON e.member = m.member AND e.day = 3 AND m.tier = 'pro';
-- name: left-where
SELECT count(*), count(m.city) FROM sorted e LEFT JOIN members m ON e.member = m.member WHERE e.day = 3 AND m.tier = 'pro';
-- name: left-is-null
SELECT count(*), sum(e.amount) FROM sorted e LEFT JOIN members m ON e.member = m.member WHERE e.day < 10 AND m.tier IS NULL;
-- name: full-where
SELECT count(*), count(m.city) FROM sorted e FULL JOIN members m ON e.member = m.member WHERE e.day = 3;

-- Filters that must travel: across a join key, below GROUP BY, below a window and into UNION ALL.

-- name: join-key
SELECT count(*), sum(b.amount) FROM shuffled a JOIN sorted b ON a.id = b.id WHERE a.id < 5000;
-- name: group-by
SELECT day, total FROM (SELECT day, sum(amount) AS total FROM sorted GROUP BY day) t WHERE day IN (3, 4) ORDER BY day;
-- name: window
SELECT id, amount FROM (
  SELECT id, day, amount, row_number() OVER (PARTITION BY day ORDER BY amount DESC, id) AS place FROM sorted
) t WHERE day = 3 AND place <= 10 ORDER BY place;
-- name: union
SELECT count(*), sum(amount) FROM (SELECT day, amount FROM sorted UNION ALL SELECT day, amount FROM daily) t WHERE day = 3;

-- Partitions: named in the query, and known only from a join's other side.

-- name: partition
SELECT count(*), sum(amount) FROM daily WHERE day BETWEEN 10 AND 12;
-- name: partition-join
SELECT d.day, sum(e.amount) FROM daily e JOIN days d ON e.day = d.day WHERE d.holiday GROUP BY d.day ORDER BY d.day;

-- Estimates: skewed keys and correlated columns, with the joins written in a poor order.

-- name: skew-common
SELECT m.country, count(*) FROM shuffled e JOIN members m ON e.member = m.member JOIN items i ON e.item = i.item
WHERE i.kind = 'kind 0' GROUP BY m.country ORDER BY m.country;
-- name: skew-rare
SELECT m.country, count(*) FROM shuffled e JOIN members m ON e.member = m.member JOIN items i ON e.item = i.item
WHERE i.kind = 'kind 99' GROUP BY m.country ORDER BY m.country;
-- name: correlated
SELECT i.kind, sum(e.amount) FROM shuffled e JOIN items i ON e.item = i.item JOIN members m ON e.member = m.member
WHERE m.city < 25 AND m.country = 0 GROUP BY i.kind ORDER BY i.kind;
