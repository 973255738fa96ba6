#include "catalog/table_reads.h"

#include "catalog/lookup.h"
#include "catalog/materialized_views.h"
#include "catalog/statistics_reads.h"
#include "filter/table_filter.h"
#include "model/batches.h"
#include "model/fields.h"
#include "store/principal_type.h"
#include "store/table_listing.h"

namespace skep::catalog {
namespace {

std::vector<store::TableEntry> MatchingTables(store::Transaction& txn, const DatabaseName& database,
                                              const std::string& pattern) {
  const auto wanted = filter::Pattern::ForNames(pattern);
  std::vector<store::TableEntry> entries = store::ListTables(txn, database, wanted.Prefix());
  std::erase_if(entries, [&](const auto& entry) { return !wanted.Matches(entry.name); });
  return entries;
}

std::vector<std::string> NamesOf(std::vector<store::TableEntry> entries) {
  std::vector<std::string> names;
  for (store::TableEntry& entry : entries) names.push_back(std::move(entry.name));
  return names;
}

std::optional<std::string> ValueFor(const std::unordered_map<int64_t, std::string>& values,
                                    int64_t id) {
  const auto found = values.find(id);
  return found == values.end() ? std::nullopt : std::optional(found->second);
}

TableMeta ToTableMeta(const DatabaseName& database, const store::TableEntry& entry) {
  TableMeta meta;
  meta.dbName = database.name;
  meta.tableName = entry.name;
  meta.tableType = entry.type;
  ASSIGN_FIELD(meta, catName, database.catalog);
  ASSIGN_FIELD(meta, ownerName, entry.owner);
  ASSIGN_FIELD(meta, ownerType,
               store::PrincipalTypeNamed(entry.owner_type).value_or(PrincipalType::USER));
  return meta;
}

}  // namespace

Table GetTable(const Session& session, const ObjectName& name,
               const std::optional<std::string>& statistics_engine) {
  return Read(session, [&](store::Transaction& txn) {
    store::StoredTable stored = RequireTable(txn, name);
    AttachMaterialization(txn, stored.table);
    if (statistics_engine) {
      auto found =
          LoadStatistics(txn, {.table = name, .engine = *statistics_engine}, {{"", stored.id}});
      if (!found.empty()) stored.table.__set_colStats(found[0]);
    }
    return std::move(stored.table);
  });
}

std::vector<Table> GetTables(const Session& session, const DatabaseName& database,
                             const std::optional<std::vector<std::string>>& names,
                             const std::optional<std::string>& pattern) {
  if (!names && !pattern && !database.name.empty()) {
    Fail(ErrorKind::kInvalidOperation, "{} cannot find null tables", Excerpt(database.name));
  }
  return Read(session, [&](store::Transaction& txn) {
    const std::string wanted = pattern.value_or("*");
    std::vector<std::string> candidates =
        names ? *names : NamesOf(MatchingTables(txn, database, wanted));
    for (std::string& name : candidates) name = NormalizeName(name);
    std::erase_if(candidates, [matcher = filter::Pattern::ForNames(wanted)](const auto& name) {
      return !matcher.Matches(name);
    });
    std::vector<Table> tables;
    for (store::StoredTable& stored : store::FindTables(txn, database, std::move(candidates))) {
      AttachMaterialization(txn, tables.emplace_back(std::move(stored.table)));
    }
    if (tables.empty()) RequireDatabase(txn, database);
    return tables;
  });
}

std::vector<std::string> ListTables(const Session& session, const DatabaseName& database,
                                    const std::string& pattern, const std::string& type) {
  return Read(session, [&](store::Transaction& txn) {
    std::vector<store::TableEntry> entries = MatchingTables(txn, database, pattern);
    std::erase_if(entries, [&](const auto& entry) { return !type.empty() && entry.type != type; });
    return NamesOf(std::move(entries));
  });
}

std::vector<TableMeta> ListTableMeta(const Session& session, const DatabaseName& database_pattern,
                                     const std::string& table_pattern,
                                     const std::vector<std::string>& types) {
  const auto databases =
      filter::Pattern::ForNames(database_pattern.name.empty() ? "*" : database_pattern.name);
  return Read(session, [&](store::Transaction& txn) {
    std::vector<TableMeta> all;
    for (const std::string& name : store::ListDatabases(txn, database_pattern.catalog)) {
      if (!databases.Matches(name)) continue;
      const DatabaseName database = {database_pattern.catalog, name};
      const auto comments = store::ListTableParameter(txn, database, "comment");
      for (const store::TableEntry& entry : MatchingTables(txn, database, table_pattern)) {
        if (!types.empty() && std::ranges::count(types, entry.type) == 0) continue;
        TableMeta& meta = all.emplace_back(ToTableMeta(database, entry));
        ASSIGN_FIELD(meta, comments, ValueFor(comments, entry.id));
      }
    }
    return all;
  });
}

std::vector<std::string> FilterTables(const Session& session, const DatabaseName& database,
                                      const std::string& text, int64_t limit) {
  const filter::TableFilter filter(filter::Parse(text));
  return Read(session, [&](store::Transaction& txn) {
    RequireDatabase(txn, database);
    std::vector<std::unordered_map<int64_t, std::string>> parameters;
    for (const std::string& key : filter.parameter_keys()) {
      parameters.push_back(store::ListTableParameter(txn, database, key));
    }
    std::vector<store::TableEntry> entries = store::ListTables(txn, database);
    std::vector<std::optional<std::string>> row;
    std::erase_if(entries, [&](const store::TableEntry& entry) {
      row = {entry.name, entry.type, entry.owner, std::to_string(entry.last_access)};
      for (const auto& values : parameters) row.push_back(ValueFor(values, entry.id));
      return !filter.Matches(row);
    });
    Truncate(entries, limit);
    return NamesOf(std::move(entries));
  });
}

}  // namespace skep::catalog
