#pragma once

#include "catalog/change.h"
#include "store/table_listing.h"
#include "store/tables.h"

namespace skep::catalog {

// With `delete_data`, the files go too, unless the table is external and has not asked for that.
void DropTable(const Session& session, const ObjectName& name, bool delete_data,
               const Parameters& context);

// The same, as steps of a larger change. `table` is locked.
void RemoveTable(Change& change, const store::StoredTable& table, bool delete_data,
                 const Parameters& context);
void RemoveTables(Change& change, const DatabaseName& database,
                  std::vector<store::TableEntry> tables, bool delete_data);

}  // namespace skep::catalog
