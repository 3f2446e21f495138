esMapping:
  _index: items
  _id: _id
  skips: [title]
  sql: "select i.id as _id, title, s.name from items i
        left join sellers s on s.id = i.seller_id"
