-- Each query runs on a small and a large case. Its time should grow no faster than they do, which is tenfold.

-- Longer values.

-- name: length-rlike
SELECT count(*) FROM texts_${case} WHERE prose RLIKE '[a-z0-9 ,]+@example[.](org|net)';
-- duckdb
SELECT count(*) FROM texts_${case} WHERE regexp_matches(prose, '[a-z0-9 ,]+@example[.](org|net)');

-- name: length-regexp_extract
SELECT max(regexp_extract(prose, '([0-9]+) ([a-z]+)@([a-z.]+)', 1)) FROM texts_${case};

-- name: length-regexp_replace
SELECT sum(length(regexp_replace(prose, '[0-9]+', 'N'))) FROM texts_${case};
-- duckdb
SELECT sum(length(regexp_replace(prose, '[0-9]+', 'N', 'g'))) FROM texts_${case};

-- name: length-like
SELECT count(*) FROM texts_${case} WHERE prose LIKE '%word%is 77%word%9 end%';

-- name: length-get_json_object
SELECT sum(CAST(get_json_object(doc, '$.last.id') AS BIGINT)) FROM texts_${case};
-- duckdb
SELECT sum(json_extract_string(doc, '$.last.id')::BIGINT) FROM texts_${case};

-- name: length-split_explode
SELECT count(*), max(part) FROM texts_${case} LATERAL VIEW explode(split(prose, ', ')) t AS part;
-- duckdb
SELECT count(*), max(part) FROM (SELECT unnest(string_split(prose, ', ')) AS part FROM texts_${case});

-- name: length-str_to_map
SELECT sum(size(str_to_map(params, '&', '='))) FROM texts_${case};
-- duckdb
SELECT sum(len(string_split(params, '&'))) FROM texts_${case};

-- More ranges. A nested loop grows tenfold with the ranges alone, so the other queries have more points too.

-- name: ranges-alone
SELECT r.region, count(*) FROM points_small p JOIN ranges_${case} r ON p.x BETWEEN r.lo AND r.hi GROUP BY r.region;

-- name: ranges-inner
SELECT r.region, count(*) FROM points_${case} p JOIN ranges_${case} r ON p.x BETWEEN r.lo AND r.hi GROUP BY r.region;

-- name: ranges-left
SELECT r.region, count(*) FROM points_${case} p LEFT JOIN ranges_${case} r ON p.x >= r.lo AND p.x < r.hi GROUP BY r.region;

-- name: ranges-semi
SELECT count(*) FROM points_${case} p WHERE EXISTS (SELECT 1 FROM ranges_${case} r WHERE r.lo <= p.x AND p.x <= r.hi);
-- duckdb
SELECT count(*) FROM points_${case} p JOIN ranges_${case} r ON p.x BETWEEN r.lo AND r.hi;

-- name: ranges-or
SELECT count(*) FROM points_${case} p JOIN ranges_${case} r ON p.x = r.lo OR p.y = r.hi;
-- duckdb
SELECT count(*) FROM (
  SELECT 1 FROM points_${case} p JOIN ranges_${case} r ON p.x = r.lo
  UNION ALL
  SELECT 1 FROM points_${case} p JOIN ranges_${case} r ON p.y = r.hi AND p.x <> r.lo);
