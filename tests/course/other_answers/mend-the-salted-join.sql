WITH spread AS (
  SELECT /*+ BROADCAST(h) */ c.click_id, c.visitor, if(h.salts IS NULL, 0, pmod(c.click_id, h.salts)) AS salt
  FROM clicks c LEFT JOIN hot_keys h ON c.visitor = h.visitor
), counted AS (
  SELECT /*+ BROADCAST(h) */ v.visitor, array_repeat(v.segment, nvl(h.salts, 1)) AS copies
  FROM visitors v LEFT JOIN hot_keys h ON v.visitor = h.visitor
), copied AS (
  SELECT visitor, salt, segment FROM counted LATERAL VIEW posexplode(copies) AS salt, segment
)
SELECT s.click_id, s.salt, c.segment
FROM copied c RIGHT JOIN spread s ON s.visitor = c.visitor AND s.salt = c.salt
