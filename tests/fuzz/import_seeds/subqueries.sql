USE shop; CREATE VIEW v (a, b) AS SELECT c.id, (SELECT MAX(added) FROM item_tags WHERE item_id = c.id ORDER BY 1 LIMIT 1)
FROM cheap c JOIN items USING (id) NATURAL LEFT JOIN (SELECT DISTINCT id, label FROM tags) t, JSON_TABLE(title, '$') j
WHERE EXISTS (SELECT 1 FROM sellers s WHERE s.id = seller_id) AND c.id NOT IN (SELECT item_id FROM item_tags)
AND CASE WHEN j.x THEN f(price) OVER () END UNION SELECT 1, 2
