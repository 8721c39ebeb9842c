-- DuckDB writes the skewed suite's tables: a marketplace in which a few customers and products have most of the traffic.
-- Every value comes from a hash of the row's number, so all runs get the same data.
CREATE MACRO uniform(i, salt) AS (hash(i::BIGINT * 64 + salt) % 1000000007) / 1000000007;
CREATE MACRO draw(i, salt, n) AS floor(uniform(i, salt) * n)::INT;
-- Both give a rank below n, of which 0 is the commonest.
CREATE MACRO power_law(i, salt, n, steepness) AS floor(n * pow(uniform(i, salt), steepness))::BIGINT;
CREATE MACRO zipf(i, salt, n) AS floor(pow(n + 1, uniform(i, salt)))::BIGINT - 1;

-- Keys say nothing of rank. Those of products and sellers are strings.
CREATE MACRO customer_key(rank) AS (rank * 48271 + 11) % 2147483647;
CREATE MACRO product_key(rank) AS 'SKU-' || ((rank * 69621 + 5) % 2147483647)::VARCHAR || '-X';
CREATE MACRO seller_key(rank) AS 'shop' || ((rank * 16807 + 3) % 2147483647)::VARCHAR;

CREATE MACRO customer_count() AS ${rows} // 2;
CREATE MACRO product_count() AS ${rows} // 2;
CREATE MACRO seller_count() AS ${rows} // 40;
CREATE MACRO city_of(rank) AS power_law(rank, 1, 3000, 2)::INT;
CREATE MACRO country_of(city) AS floor(sqrt(city) / 2)::INT;
CREATE MACRO category_of(rank) AS (floor(log2(rank + 1)) * 2 + draw(rank, 2, 8))::INT % 40;
CREATE MACRO price_of(rank) AS (2 + category_of(rank) * 5 + 60 * uniform(rank, 3))::DECIMAL(9, 2);

COPY (SELECT i::INT AS id, country_of(i) AS country, i < 60 OR draw(i, 4, 20) = 0 AS is_large FROM range(3000) r(i))
TO '${data}/cities' (${layout}, FILE_SIZE_BYTES '100GB');

-- The keenest customers joined early, and are in the higher tiers. Their age has nothing to do with it.
COPY (SELECT customer_key(i) AS id, city_of(i) AS city, country_of(city_of(i)) AS country, 18 + draw(i, 5, 60) AS age,
             CASE WHEN i < customer_count() * 0.01 * uniform(i, 6) THEN 'gold'
                  WHEN i < customer_count() * 0.2 * uniform(i, 6) THEN 'silver' ELSE 'basic' END AS tier,
             DATE '2015-01-01' + (2500 * sqrt(i / customer_count()) + draw(i, 7, 700))::INT AS joined
      FROM range(customer_count()) r(i) ORDER BY id) TO '${data}/customers' (${layout}, FILE_SIZE_BYTES '100GB');

COPY (SELECT seller_key(i) AS name, city_of(i + 7) AS city, i < 300 OR draw(i, 8, 10) = 0 AS verified,
             (5 - log10(i + 1) / 2 - uniform(i, 9))::DECIMAL(3, 1) AS rating
      FROM range(seller_count()) r(i) ORDER BY name) TO '${data}/sellers' (${layout}, FILE_SIZE_BYTES '100GB');

-- Category follows popularity, price follows category, and the best-selling products come from the largest sellers.
COPY (SELECT product_key(i) AS sku, category_of(i) AS category, price_of(i) AS price,
             seller_key(power_law(i, 10, least(seller_count(), 10 + i), 2)) AS seller,
             i > 1000 AND draw(i, 11, 3) = 0 AS discontinued
      FROM range(product_count()) r(i) ORDER BY sku) TO '${data}/products' (${layout}, FILE_SIZE_BYTES '100GB');

-- Most orders go to their customer's country. Keen customers use the app, and dear products are returned more often.
COPY (SELECT i AS id, CASE WHEN draw(i, 14, 25) > 0 THEN customer_key(customer) END AS customer, product_key(product) AS sku,
             DATE '2023-01-01' + (730 * sqrt(i / ${rows}))::INT AS day,
             CASE WHEN draw(i, 15, 10) > 0 THEN country_of(city_of(customer)) ELSE draw(i, 16, 28) END AS ship_country,
             CASE WHEN customer < customer_count() * 0.02 * uniform(i, 17) THEN 'app'
                  WHEN draw(i, 18, 8) = 0 THEN 'phone' ELSE 'web' END AS channel,
             price_of(product) * (1 + power_law(i, 19, 5, 3))::INT AS amount,
             uniform(i, 20) < price_of(product) / 1500 AS returned
      FROM (SELECT i, power_law(i, 12, customer_count(), 3) AS customer, zipf(i, 13, product_count()) AS product FROM range(${rows}) r(i)))
TO '${data}/orders' (${layout}, FILE_SIZE_BYTES '100GB');

-- Popular products get more stars.
COPY (SELECT customer_key(customer) AS customer, product_key(product) AS sku,
             least(5, 1 + floor(6 * uniform(i, 23) - log10(product + 1) / 3 + 1))::INT AS stars,
             power_law(i, 24, 200, 6)::INT AS votes, DATE '2023-01-01' + draw(i, 25, 730) AS day
      FROM (SELECT i, power_law(i, 21, customer_count(), 2.5) AS customer, power_law(i, 22, product_count(), 2.5) AS product
            FROM range(${rows} // 2) r(i)))
TO '${data}/reviews' (${layout}, FILE_SIZE_BYTES '100GB');

-- Tickets are about late orders more than early ones, and some orders have many.
COPY (SELECT ${rows} - 1 - late AS order_id, ['refund', 'delay', 'damage', 'other'][1 + power_law(i, 27, 4, 2)] AS topic,
             DATE '2023-01-01' + (730 * sqrt(1 - late / ${rows}))::INT + draw(i, 28, 20) AS opened
      FROM (SELECT i, power_law(i, 26, ${rows}, 2) AS late FROM range(${rows} // 2) r(i)))
TO '${data}/tickets' (${layout}, FILE_SIZE_BYTES '100GB');
