#include "catalog/table_schema.h"

#include "catalog/table_reads.h"

namespace skep::catalog {

std::vector<FieldSchema> GetColumns(const Session& session, const ObjectName& name,
                                    bool with_partition_keys) {
  const Table table = GetTable(session, name);
  std::vector<FieldSchema> columns = table.sd.cols;
  if (with_partition_keys) {
    columns.insert(columns.end(), table.partitionKeys.begin(), table.partitionKeys.end());
  }
  return columns;
}

}  // namespace skep::catalog
