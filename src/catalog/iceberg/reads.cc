#include "catalog/iceberg/reads.h"

#include "store/table_listing.h"

namespace skep::catalog {

std::vector<std::string> ListIcebergObjects(const Session& session, const DatabaseName& database,
                                            IcebergKind kind) {
  return Read(session, [&](store::Transaction& txn) {
    RequireNamespace(txn, database);
    auto types = store::ListTableParameter(txn, database, "table_type");
    std::vector<std::string> names;
    for (store::TableEntry& entry : store::ListTables(txn, database)) {
      if (EqualsIgnoreCase(types[entry.id], TypeParameterFor(kind))) {
        names.push_back(std::move(entry.name));
      }
    }
    return names;
  });
}

std::string CurrentMetadataLocation(const Session& session, const IcebergName& name) {
  return Read(session, [&](store::Transaction& txn) {
    return std::string(ValueOf(RequireIcebergRow(txn, name).table.parameters, kMetadataLocation));
  });
}

MetadataFile LoadIcebergMetadata(const Session& session, const IcebergName& name,
                                 std::string location) {
  if (location.empty()) location = CurrentMetadataLocation(session, name);
  while (!location.empty()) {
    try {
      return ReadMetadataFile(session, location);
    } catch (const IcebergError&) {
      // Later commits may have deleted the file meanwhile.
      std::string current = CurrentMetadataLocation(session, name);
      if (current == location) throw;
      location = std::move(current);
    }
  }
  throw IcebergError(ErrorKind::kRefused, IcebergError::Reason::kDamagedFile,
                     fmt::format("{} has no parameter {}", name.spelling, kMetadataLocation));
}

}  // namespace skep::catalog
