#include "store/table_listing.h"

#include <algorithm>

#include "model/text.h"
#include "store/databases.h"

namespace skep::store {

std::string BoundAfter(const std::string& prefix) {
  // Table names and partition keys never start with the highest code point.
  const std::string end = PrefixEnd(prefix);
  return end.empty() ? "\U0010FFFF" : end;
}

std::vector<TableEntry> ListTables(Transaction& txn, const DatabaseName& database,
                                   const std::string& prefix) {
  std::vector<TableEntry> entries;
  txn->Query(fmt::format("select TBL_ID, TBL_NAME, TBL_TYPE, OWNER, OWNER_TYPE, LAST_ACCESS_TIME "
                         "from TBLS where DB_ID = {} "
                         "and TBL_NAME {{bytewise}} >= ? and TBL_NAME {{bytewise}} < ?",
                         kDatabaseId),
             {database.name, database.catalog, prefix, BoundAfter(prefix)}, [&](sql::Row& row) {
               entries.push_back(
                   {row.Int(), row.Text(), row.Text(), row.OptionalText(), row.Text(), row.Int()});
             });
  std::ranges::sort(entries, {}, &TableEntry::name);
  return entries;
}

std::unordered_map<int64_t, std::string> ListTableParameter(Transaction& txn,
                                                            const DatabaseName& database,
                                                            const std::string& key) {
  std::unordered_map<int64_t, std::string> values;
  txn->Query(fmt::format("select p.TBL_ID, p.PARAM_VALUE from TBLS t {{in this order}} "
                         "TABLE_PARAMS p on p.TBL_ID = t.TBL_ID "
                         "where t.DB_ID = {} and p.PARAM_KEY = ?",
                         kDatabaseId),
             {database.name, database.catalog, key}, [&](sql::Row& row) {
               std::string& value = values[row.Int()];
               value = row.View();
             });
  return values;
}

}  // namespace skep::store
