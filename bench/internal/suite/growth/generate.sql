-- Pairs of tables, of which the large one has ten times the length of values, or ten times the rows.
CREATE MACRO draw(i, salt, n) AS (hash(i, salt) % n::UBIGINT)::BIGINT;
CREATE MACRO joined(i, parts, prefix, middle, separator) AS
  array_to_string(list_transform(range(parts), lambda j: prefix || j || middle || draw(i, j, 100000)), separator);

-- Values of about 1.5 kB, and 15 kB.
CREATE MACRO texts(parts) AS TABLE
SELECT joined(i, parts, 'word', ' is ', ', ') || ' end@example.com' AS prose,
       '{' || joined(i, parts, '"key', '":', ',') || ',"last":{"id":' || i || '}}' AS doc,
       joined(i, parts, 'name', '=v', '&') AS params
FROM range(${rows} // 100) r(i);

COPY (FROM texts(100)) TO '${data}/texts_small' (${layout}, PER_THREAD_OUTPUT);
COPY (FROM texts(1000)) TO '${data}/texts_large' (${layout}, PER_THREAD_OUTPUT);

-- The ranges, in no order, cover half of the points' values.
CREATE MACRO ranges(n) AS TABLE
SELECT i * (1000000000 // n) AS lo, lo + 500000000 // n AS hi, i % 30 AS region FROM range(n) r(i) ORDER BY hash(i);
CREATE MACRO points(n) AS TABLE SELECT draw(i, 1, 1000000) * 1000 AS x, draw(i, 2, 1000000) * 1000 AS y FROM range(n) r(i);

COPY (FROM ranges(${rows} // 100)) TO '${data}/ranges_small' (${layout}, PER_THREAD_OUTPUT);
COPY (FROM ranges(${rows} // 10)) TO '${data}/ranges_large' (${layout}, PER_THREAD_OUTPUT);
COPY (FROM points(${rows} // 10)) TO '${data}/points_small' (${layout}, PER_THREAD_OUTPUT);
COPY (FROM points(${rows})) TO '${data}/points_large' (${layout}, PER_THREAD_OUTPUT);
