WITH s (id, name) AS (SELECT id, name FROM sellers WHERE open IS TRUE)
SELECT CONCAT_WS('-', 'i', i.id) AS _id, i.*, s.name, GROUP_CONCAT(DISTINCT t.label ORDER BY 1 SEPARATOR ';') tags
FROM s RIGHT JOIN items i ON s.id = i.seller_id LEFT JOIN (item_tags x JOIN tags t ON t.id = x.tag_id) ON x.item_id = i.id
WHERE (state = 'a' OR state IN (1, b'1')) AND NOT price BETWEEN 1 AND 2 GROUP BY i.id HAVING COUNT(*) > 1 LIMIT 5
