#pragma once

#include "app/search/compare/joined_row.h"

namespace joinwatch::compare {

/// How strongly a field's name suggests a column, such as `name` of the table `sellers`.
enum class NameFit {
    None,
    Part,      ///< shop_name
    Bare,      ///< name, of a secondary table
    Qualified, ///< seller_name, sellerName or seller.name; or the bare name of a primary column
    Stated,    ///< The pipeline's `fields` says so.
};

NameFit nameFitOf(const TableLayout &table, int position, const QString &field);

} // namespace joinwatch::compare
