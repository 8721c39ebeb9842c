-- Each query has one list of tables, and one conjunct on a line, so that the goal "skewed" can count every part of it.

-- name: gold-orders
SELECT count(*)
FROM orders o, customers c, cities t
WHERE o.customer = c.id
  AND c.city = t.id
  AND c.tier = 'gold'
  AND t.is_large;

-- name: basic-app
SELECT count(*)
FROM orders o, customers c, products p
WHERE o.customer = c.id
  AND o.sku = p.sku
  AND c.tier = 'basic'
  AND o.channel = 'app'
  AND p.price > 100;

-- name: early-members
SELECT count(*)
FROM orders o, customers c, products p, sellers s
WHERE o.customer = c.id
  AND o.sku = p.sku
  AND p.seller = s.name
  AND c.joined < DATE '2016-06-01'
  AND s.verified
  AND p.category < 10;

-- name: home-country
SELECT count(*)
FROM orders o, customers c, cities t, products p
WHERE o.customer = c.id
  AND c.city = t.id
  AND o.sku = p.sku
  AND t.country = 3
  AND o.ship_country = 3
  AND NOT p.discontinued;

-- name: abroad
SELECT count(*)
FROM orders o, customers c, products p
WHERE o.customer = c.id
  AND o.sku = p.sku
  AND o.ship_country <> c.country
  AND c.age < 30
  AND p.category BETWEEN 20 AND 29;

-- name: dear-returns
SELECT count(*)
FROM orders o, products p, sellers s, cities t
WHERE o.sku = p.sku
  AND p.seller = s.name
  AND s.city = t.id
  AND o.returned
  AND o.amount > 300
  AND p.price > 150
  AND t.country < 10;

-- name: discontinued
SELECT count(*)
FROM orders o, products p, sellers s, customers c
WHERE o.sku = p.sku
  AND p.seller = s.name
  AND o.customer = c.id
  AND p.discontinued
  AND s.rating < 3
  AND c.tier IN ('gold', 'silver');

-- name: top-sellers
SELECT count(*)
FROM orders o, products p, sellers s, customers c, cities t
WHERE o.sku = p.sku
  AND p.seller = s.name
  AND o.customer = c.id
  AND c.city = t.id
  AND s.rating >= 3.5
  AND o.day >= DATE '2024-10-01'
  AND NOT t.is_large;

-- name: five-stars
SELECT count(*)
FROM reviews r, products p, sellers s, customers c
WHERE r.sku = p.sku
  AND p.seller = s.name
  AND r.customer = c.id
  AND r.stars = 5
  AND s.verified
  AND c.joined >= DATE '2020-01-01';

-- name: poor-reviews
SELECT count(*)
FROM reviews r, products p, customers c, cities t
WHERE r.sku = p.sku
  AND r.customer = c.id
  AND c.city = t.id
  AND r.stars <= 2
  AND r.votes > 10
  AND p.category IN (2, 3, 4)
  AND p.price < 50
  AND t.is_large;

-- name: buyers-who-review
SELECT count(*)
FROM orders o, reviews r, customers c
WHERE o.customer = c.id
  AND r.customer = c.id
  AND o.day < DATE '2023-07-01'
  AND r.votes > 50
  AND c.age >= 40;

-- name: quiet-reviewers
SELECT count(*)
FROM orders o, reviews r, customers c
WHERE o.customer = c.id
  AND r.customer = c.id
  AND o.channel = 'phone'
  AND r.stars = 1
  AND c.tier = 'basic';

-- name: app-reviewers
SELECT count(*)
FROM orders o, reviews r, customers c, products p
WHERE o.customer = c.id
  AND r.customer = c.id
  AND r.sku = p.sku
  AND o.channel = 'app'
  AND o.returned
  AND r.day >= DATE '2024-11-01'
  AND c.country < 12
  AND p.price < 80;

-- name: reviewed-products
SELECT count(*)
FROM orders o, reviews r, products p
WHERE o.sku = p.sku
  AND r.sku = p.sku
  AND o.day < DATE '2023-03-01'
  AND r.votes > 150
  AND p.category >= 10;

-- name: reviewed-sellers
SELECT count(*)
FROM orders o, reviews r, products p, sellers s
WHERE o.sku = p.sku
  AND r.sku = p.sku
  AND p.seller = s.name
  AND o.returned
  AND o.channel = 'phone'
  AND r.stars = 2
  AND r.day < DATE '2023-05-01'
  AND s.rating < 4;

-- name: recent-tickets
SELECT count(*)
FROM tickets k, orders o, customers c
WHERE k.order_id = o.id
  AND o.customer = c.id
  AND o.day >= DATE '2024-12-01'
  AND k.topic = 'refund'
  AND c.tier = 'silver';

-- name: old-tickets
SELECT count(*)
FROM tickets k, orders o, products p, sellers s
WHERE k.order_id = o.id
  AND o.sku = p.sku
  AND p.seller = s.name
  AND k.opened < DATE '2023-12-01'
  AND o.day < DATE '2024-01-01'
  AND p.category < 20
  AND NOT s.verified;

-- name: damage
SELECT count(*)
FROM tickets k, orders o, products p, customers c, cities t
WHERE k.order_id = o.id
  AND o.sku = p.sku
  AND o.customer = c.id
  AND c.city = t.id
  AND k.topic = 'damage'
  AND o.amount > 200
  AND p.price > 120
  AND t.country >= 5;

-- name: six-tables
SELECT count(*)
FROM tickets k, orders o, products p, sellers s, customers c, cities t
WHERE k.order_id = o.id
  AND o.sku = p.sku
  AND p.seller = s.name
  AND o.customer = c.id
  AND c.city = t.id
  AND k.topic <> 'other'
  AND o.channel = 'web'
  AND s.verified
  AND c.joined < DATE '2019-01-01'
  AND t.is_large;

-- name: repeat-buyers
SELECT count(*)
FROM orders a, orders b, customers c
WHERE a.customer = c.id
  AND b.customer = c.id
  AND a.day < DATE '2023-04-01'
  AND b.returned
  AND b.channel = 'web'
  AND c.age < 50;
