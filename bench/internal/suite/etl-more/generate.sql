-- More tables beside those of the etl suite: a web server's log, other JSON, other dates, ranges that overlap, untidier text files.
CREATE MACRO draw(i, salt, n) AS (hash(i, salt) % n::UBIGINT)::BIGINT;
CREATE MACRO moment(i) AS make_timestamp((1672531200 + draw(i, 1, 63072000)) * 1000000 + draw(i, 2, 1000) * 1000);
CREATE MACRO email_of(n) AS ['ada', 'bo.li', 'chen_w', 'dara+shop'][1 + n % 4] || n
  || ['@example.com', '@mail.example.org', '@example.cn', '@example', ' at example.com'][1 + n % 5];
CREATE MACRO phone_of(n) AS '1' || (3000000000 + n * 7919 % 6999999999);
CREATE MACRO word(i, salt) AS ['fresh', 'late', 'Great', 'broken', '很好', '太贵了', 'café', 'OK', '5/5', 'again!'][1 + draw(i, salt, 10)];

CREATE TABLE hits AS
SELECT i AS id,
  draw(i, 3, 223) || '.' || draw(i, 4, 256) || '.' || draw(i, 5, 256) || '.' || draw(i, 6, 256) || ' - - ['
    || strftime(moment(i), '%d/%b/%Y:%H:%M:%S') || ' +0000] "' || ['GET', 'GET', 'GET', 'POST', 'PUT'][1 + draw(i, 7, 5)]
    || ' /' || ['api/v1/cart', 'static/app', 'img/banner', 'item'][1 + draw(i, 8, 4)] || '/' || draw(i, 9, 50000)
    || ['', '.js', '.png', '.html'][1 + draw(i, 10, 4)] || ' HTTP/1.1" ' || [200, 200, 200, 304, 404, 500][1 + draw(i, 11, 6)]
    || ' ' || draw(i, 12, 90000) AS line,
  email_of(draw(i, 13, 2000000)) AS email,
  phone_of(draw(i, 14, 2000000)) AS phone,
  word(i, 15) || '  ' || word(i, 16) || ', ' || draw(i, 17, 5000) || ' "' || word(i, 18) || '"   ' || word(i, 19) AS remark,
  CASE WHEN draw(i, 20, 50) > 0 THEN
    '{ "id": ' || i || ', "note": "line\nbreak \u00e9 {' || draw(i, 21, 999) || '}", "tags": ["a' || draw(i, 22, 40)
    || '", "b' || draw(i, 23, 40) || '"], "buyer": { "vip": ' || (draw(i, 24, 5) = 0) || ', "address": { "zip": null, "city": "c'
    || draw(i, 25, 200) || '" } }, "lines": [ { "price": ' || draw(i, 26, 500) || '.25 }, { "price": ' || draw(i, 27, 500) || '.5 } ]'
    || CASE WHEN draw(i, 28, 3) = 0 THEN ', "coupon": "save' || draw(i, 29, 20) || '"' ELSE '' END || ' }'
  END AS doc,
  strftime(moment(i), '%d/%m/%Y %H:%M') AS local_time,
  strftime(moment(i), '%d/%b/%Y:%H:%M:%S') AS log_time,
  strftime(moment(i), '%Y-%m-%dT%H:%M:%S.%gZ') AS iso_time,
  strftime(moment(i) - to_days(draw(i, 30, 900)::INT), '%Y-%m-%d') AS signed_up,
  'src=' || ['ad', 'mail', 'push'][1 + draw(i, 31, 3)] || '&sid=' || draw(i, 32, 900000) || '&depth=' || draw(i, 33, 30) AS params,
  {'serial': i, 'page': {'section': 's' || draw(i, 34, 25), 'title': md5(i::VARCHAR)}, 'seconds': draw(i, 35, 600)} AS visit,
  list_transform(range(draw(i, 36, 7)), lambda j: draw(i * 8 + j, 37, 100)) AS scores
FROM range(${rows}) r(i);

COPY hits TO '${data}/hits' (${layout}, PER_THREAD_OUTPUT);

COPY (SELECT i AS account, email_of(i * 401) AS email, phone_of(i * 397) AS phone, 'tier' || i % 5 AS tier FROM range(5000) r(i))
TO '${data}/accounts' (${layout}, PER_THREAD_OUTPUT);

-- Stretches of March 2024, as text. Some overlap, and there are gaps.
COPY (SELECT i AS campaign, 'channel' || i % 12 AS channel,
             strftime(make_timestamp((1709251200 + draw(i, 1, 2592000)) * 1000000), '%Y-%m-%d %H:%M:%S') AS starts,
             strftime(make_timestamp((1709251200 + draw(i, 1, 2592000) + draw(i, 2, 5000)) * 1000000), '%Y-%m-%d %H:%M:%S') AS ends
      FROM range(1000) r(i))
TO '${data}/campaigns' (${layout}, PER_THREAD_OUTPUT);

-- Half-open bands that cover amounts below 900.
COPY (SELECT (i * 1.5)::DECIMAL(12, 2) AS low, (i * 1.5 + 1.5)::DECIMAL(12, 2) AS high, 'band' || i // 20 AS band FROM range(600) r(i))
TO '${data}/bands' (${layout}, PER_THREAD_OUTPUT);

CREATE VIEW half AS FROM hits WHERE id < ${rows} // 2;

-- Only the cells that need quotes have them, and they hold commas and doubled quotes.
COPY (SELECT id, email, remark, signed_up, line FROM half) TO '${data}/hits_csv' (FORMAT csv, HEADER false, PER_THREAD_OUTPUT);
COPY (SELECT id, remark, visit, scores, line FROM half) TO '${data}/hits_json' (FORMAT json, PER_THREAD_OUTPUT);
COPY (SELECT id, signed_up, nullif(draw(id, 38, 100000), 7) / 100, visit.page.section, params, phone FROM half)
TO '${data}/hits_pipe' (FORMAT csv, HEADER false, DELIMITER '|', QUOTE '', NULLSTR '\N', PER_THREAD_OUTPUT);
