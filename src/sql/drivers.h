#pragma once

#include "sql/connection.h"

namespace skep::sql {

std::unique_ptr<Connection> OpenSqlite(const Url& url, Access access);
std::unique_ptr<Connection> OpenPostgresql(const Url& url);
std::unique_ptr<Connection> OpenMysql(const Url& url);

// Reads a row of table, column, character limit and byte limit.
inline RowHandler CollectColumns(std::vector<ColumnInfo>& columns) {
  return
      [&columns](Row& row) { columns.push_back({row.Text(), row.Text(), row.Int(), row.Int()}); };
}

}  // namespace skep::sql
