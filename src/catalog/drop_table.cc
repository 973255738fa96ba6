#include "catalog/drop_table.h"

#include "catalog/locations.h"
#include "catalog/lookup.h"
#include "model/table_kind.h"
#include "store/partition_writes.h"

namespace skep::catalog {

void RemoveTable(Change& change, const store::StoredTable& stored, bool delete_data,
                 const Parameters& context) {
  const Table& table = stored.table;
  const std::optional<fs::Location> directory = LocationOf(table);
  const bool deletes = delete_data && directory && OwnsData(table);
  const fs::Disposal disposal = DisposalFor(table, context);
  Deletions& deletions = change.directories.deletions();
  if (deletes) deletions.Add({*directory, disposal});
  store::DeletePartitions(change.txn, store::AllPartitionIds(change.txn, stored.id),
                          [&](std::string_view text) {
                            if (!deletes) return;
                            const fs::Location location = fs::Location::Parse(text);
                            if (!directory->Contains(location)) deletions.Add({location, disposal});
                          });
  store::DeleteTable(change.txn, stored);
  change.Emit([&] { return events::TableDropped(table); });
}

void RemoveTables(Change& change, const DatabaseName& database,
                  std::vector<store::TableEntry> tables, bool delete_data) {
  // A materialized view would keep the tables that it reads from being dropped.
  std::ranges::stable_partition(tables,
                                [](const auto& entry) { return entry.type == kMaterializedView; });
  for (const store::TableEntry& entry : tables) {
    const auto table =
        store::FindTable(change.txn, {database, entry.name}, store::Lock::kForUpdate);
    if (table) RemoveTable(change, *table, delete_data, {});
  }
}

void DropTable(const Session& session, const ObjectName& name, bool delete_data,
               const Parameters& context) {
  Mutate(session, [&](Change& change) {
    RemoveTable(change, RequireTable(change.txn, name, store::Lock::kForUpdate), delete_data,
                context);
  });
}

}  // namespace skep::catalog
