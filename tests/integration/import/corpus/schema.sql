-- The tables behind the layouts. They are filled and changed at random, by each column's type: see corpus.cpp.

-- A marketplace
CREATE TABLE items (id INT PRIMARY KEY, title VARCHAR(40), price DECIMAL(8,2), state ENUM('live','sale','draft') NOT NULL,
    seller_id INT, brand_id INT, category_id INT, views SMALLINT, deleted_at DATETIME, updated_at DATETIME NOT NULL,
    KEY (seller_id), KEY (brand_id), KEY (category_id));
CREATE TABLE sellers (id INT PRIMARY KEY, name VARCHAR(40), rating DECIMAL(8,2), open TINYINT NOT NULL, city_id INT,
    logins SMALLINT, updated_at DATETIME NOT NULL, KEY (city_id));
CREATE TABLE brands (id INT PRIMARY KEY, name VARCHAR(40), logo VARCHAR(40), deleted_at DATETIME);
CREATE TABLE categories (id INT PRIMARY KEY, name VARCHAR(40), parent_id INT, sort SMALLINT, KEY (parent_id));
CREATE TABLE cities (id INT PRIMARY KEY, name VARCHAR(40), country CHAR(2) NOT NULL, KEY (country));
CREATE TABLE countries (code CHAR(2) PRIMARY KEY, name VARCHAR(40));
CREATE TABLE tags (id INT PRIMARY KEY, label VARCHAR(40) NOT NULL, hidden TINYINT NOT NULL);
CREATE TABLE item_tags (item_id INT, tag_id INT, added DATETIME NOT NULL, PRIMARY KEY (item_id, tag_id), KEY (tag_id));
CREATE TABLE skus (id BIGINT PRIMARY KEY, item_id INT NOT NULL, code VARCHAR(40) NOT NULL, price DECIMAL(8,2) NOT NULL,
    stock SMALLINT NOT NULL, updated_at DATETIME NOT NULL, KEY (item_id));
CREATE TABLE item_texts (item_id INT, lang CHAR(2), body VARCHAR(40), PRIMARY KEY (item_id, lang));
CREATE TABLE reviews (id BIGINT PRIMARY KEY, item_id INT NOT NULL, user_id INT, stars DECIMAL(8,2) NOT NULL,
    approved TINYINT NOT NULL, remark VARCHAR(40) NOT NULL, KEY (item_id), KEY (user_id));
CREATE TABLE users (id INT PRIMARY KEY, nick VARCHAR(40) NOT NULL, email VARCHAR(40) NOT NULL UNIQUE, seen DATETIME);
CREATE TABLE orders (id INT PRIMARY KEY, number VARCHAR(40) NOT NULL, buyer_id INT, clerk_id INT, paid TINYINT NOT NULL,
    placed DATETIME NOT NULL, KEY (buyer_id), KEY (clerk_id));
CREATE TABLE order_lines (id BIGINT PRIMARY KEY, order_id INT NOT NULL, item_id INT NOT NULL, quantity SMALLINT NOT NULL,
    amount DECIMAL(8,2) NOT NULL, KEY (order_id), KEY (item_id));

-- A library, whose keys are named alike on both sides
CREATE TABLE book (book_id INT PRIMARY KEY, title VARCHAR(40), publisher_id INT, shelf_id INT, KEY (publisher_id), KEY (shelf_id));
CREATE TABLE publisher (publisher_id INT PRIMARY KEY, imprint VARCHAR(40), founded SMALLINT);
CREATE TABLE author (author_id INT PRIMARY KEY, first_name VARCHAR(40) NOT NULL, last_name VARCHAR(40) NOT NULL);
CREATE TABLE book_author (book_id INT, author_id INT, PRIMARY KEY (book_id, author_id), KEY (author_id));
CREATE TABLE `shelf list` (shelf_id INT PRIMARY KEY, `order` SMALLINT, `房间` VARCHAR(40));

-- An application with tenants and flags for deleted rows
CREATE TABLE t_ticket (tenant TINYINT, ticket_no INT, subject VARCHAR(40), agent_no INT, is_del BIT(1) NOT NULL,
    gmt_modified DATETIME NOT NULL, PRIMARY KEY (tenant, ticket_no), KEY (tenant, agent_no));
CREATE TABLE t_agent (tenant TINYINT, agent_no INT, agentName VARCHAR(40), team_no INT, is_del BIT(1) NOT NULL,
    PRIMARY KEY (tenant, agent_no), KEY (tenant, team_no));
CREATE TABLE t_team (tenant TINYINT, team_no INT, teamName VARCHAR(40), PRIMARY KEY (tenant, team_no));

CREATE DATABASE other;
CREATE TABLE other.stock (item_id INT PRIMARY KEY, on_hand SMALLINT, counted DATETIME);
