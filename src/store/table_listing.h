#pragma once

#include <unordered_map>

#include "model/names.h"
#include "store/store.h"

namespace skep::store {

// What TBLS itself says of a table.
struct TableEntry {
  int64_t id = 0;
  std::string name;
  std::string type;
  std::optional<std::string> owner;
  std::string owner_type;
  int64_t last_access = 0;
};

// The tables whose names start with `prefix`, sorted by name.
std::vector<TableEntry> ListTables(Transaction& txn, const DatabaseName& database,
                                   const std::string& prefix = {});

// The value of one parameter for each table of the database that has it, by table id.
std::unordered_map<int64_t, std::string> ListTableParameter(Transaction& txn,
                                                            const DatabaseName& database,
                                                            const std::string& key);

// An upper bound for `name >= prefix and name < bound` that lets exactly the names with the prefix
// through.
std::string BoundAfter(const std::string& prefix);

}  // namespace skep::store
