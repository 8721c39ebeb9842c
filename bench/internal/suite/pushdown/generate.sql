-- DuckDB writes the pushdown suite's tables. Every value comes from a hash of the row's number, so all runs get the same data.
CREATE MACRO draw(i, salt, n) AS (hash(i, salt) % n::UBIGINT)::BIGINT;

-- member is uniform, item is skewed (a third of the events have item 0), and day follows id.
CREATE TABLE events AS
SELECT i AS id,
       draw(i, 1, ${rows} // 25) AS member,
       floor(10000 * pow(draw(i, 2, 1000000) / 1e6, 8))::INT AS item,
       (draw(i, 3, 100000) / 100)::DECIMAL(9, 2) AS amount,
       (i * 100 // ${rows})::INT AS day,
       md5(i::VARCHAR) AS note
FROM range(${rows}) r(i);

COPY (FROM events ORDER BY id) TO '${data}/sorted' (${layout}, FILE_SIZE_BYTES '100GB');
COPY (FROM events ORDER BY hash(id)) TO '${data}/shuffled' (${layout}, FILE_SIZE_BYTES '100GB');
COPY (SELECT id, member, amount, day FROM events) TO '${data}/daily' (${layout}, PARTITION_BY (day));

-- A fifth of the events have no row here. city decides country, which a product of selectivities does not know.
COPY (SELECT i AS member, draw(i, 4, 500)::INT AS city, (draw(i, 4, 500) // 25)::INT AS country,
             ['basic', 'plus', 'pro', NULL][1 + draw(i, 5, 4)] AS tier
      FROM range(${rows} // 25) r(i) WHERE i % 5 > 0) TO '${data}/members' (${layout}, FILE_SIZE_BYTES '100GB');

COPY (SELECT i::INT AS item, 'kind ' || i // 100 AS kind FROM range(10000) r(i))
TO '${data}/items' (${layout}, FILE_SIZE_BYTES '100GB');

COPY (SELECT i::INT AS day, i % 25 = 7 AS holiday FROM range(100) r(i)) TO '${data}/days' (${layout}, FILE_SIZE_BYTES '100GB');
