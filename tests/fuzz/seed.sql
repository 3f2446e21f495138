-- Makes the files in seeds/: run it on a new server started with --binlog-checksum=NONE, and keep the second binlog.
CREATE DATABASE shop;
USE shop;
CREATE TABLE items (id INT PRIMARY KEY, seller_id BIGINT UNSIGNED, kind VARCHAR(9), price DECIMAL(20, 4),
    weight DOUBLE, made DATE, seen DATETIME(3), changed TIMESTAMP(6) NULL, takes TIME(2), size ENUM('s', 'm'),
    flags SET('a', 'b'), bits BIT(9), code BINARY(4), tags JSON);
CREATE TABLE sellers (id BIGINT UNSIGNED PRIMARY KEY, name CHAR(70), story TEXT, row_id BIGINT);
FLUSH BINARY LOGS;
/*!50700 SET binlog_rows_query_log_events = ON */;
INSERT INTO sellers VALUES (1, 'north', 'a', 1), (2, 'south', NULL, 2);
INSERT INTO items VALUES (1, 1, 'sale', -1.5, 2, '2027-01-02', '2027-01-02 03:04:05.6', '2027-01-02', '-01:02:03.4',
    's', 'a,b', 257, 'ab', '{"a": "a long enough text to be edited in place", "b": 1}');
/*!80003 SET binlog_row_value_options = PARTIAL_JSON */;
UPDATE items SET seller_id = 2, kind = 'Sale', price = 9, weight = 1, made = '2000-01-01', seen = '2001-01-01',
    changed = '2002-01-01', takes = '100:00:00', size = 'm', flags = '', bits = 1, tags = JSON_SET(tags, '$.b', 2);
XA START 'x'; UPDATE sellers SET name = 'west' WHERE id = 1; XA END 'x'; XA PREPARE 'x'; XA COMMIT 'x';
/*!80020 SET binlog_transaction_compression = ON */;
/*M! SET GLOBAL log_bin_compress = ON, GLOBAL log_bin_compress_min_len = 10 */;
BEGIN; SAVEPOINT a; UPDATE sellers SET story = REPEAT('z', 200); SAVEPOINT b; DELETE FROM items; COMMIT;
ALTER TABLE `shop`.items ADD INDEX (seller_id);
FLUSH BINARY LOGS;
