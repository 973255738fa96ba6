#pragma once

#include <map>
#include <string>
#include <string_view>

#include "sql/connection.h"

namespace skep::store {

// The tables and columns that the database really has. Immutable, so thread-safe.
class Schema {
 public:
  // Creates Hive's schema in an empty database, and finishes a creation that was cut short.
  // Refuses a database that holds a schema Skep cannot serve.
  static Schema Open(sql::Connection& connection);

  [[nodiscard]] bool HasTable(std::string_view table) const { return tables_.contains(table); }

  // Throws if there is no such column.
  [[nodiscard]] const sql::ColumnInfo& Column(std::string_view table, std::string_view name) const;

 private:
  explicit Schema(sql::Connection& connection);

  using Columns = std::map<std::string, sql::ColumnInfo, std::less<>>;
  std::map<std::string, Columns, std::less<>> tables_;
};

}  // namespace skep::store
