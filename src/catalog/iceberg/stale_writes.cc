#include "catalog/iceberg/stale_writes.h"

#include "catalog/iceberg/commit_lock.h"
#include "catalog/iceberg/objects.h"
#include "model/table_kind.h"

namespace skep::catalog {

void RefuseStaleIcebergWrite(store::Transaction& txn, const Table& stored, const Table& changed,
                             const Parameters& context) {
  // Hive 4 holds a lock when a user sets the pointer, but says so.
  if (IsTrue(context, "MANUAL_ICEBERG_METADATA_LOCATION_CHANGE")) return;
  if (!IsOfKind(stored, IcebergKind::kTable) && !IsOfKind(stored, IcebergKind::kView)) return;
  const std::string_view current = ValueOf(stored.parameters, kMetadataLocation);
  const std::string_view next = ValueOf(changed.parameters, kMetadataLocation);
  const std::string_view base = ValueOf(changed.parameters, kPreviousMetadataLocation);
  if (current.empty() || next.empty() || next == current || base == current) return;
  // A rename takes no lock, and sends back whatever pointer it has read.
  if (NameOf(changed) == NameOf(stored)) {
    if (base.empty()) return;
    // A change by hand looks just like a commit that has missed one other, but for the lock.
    if (base == ValueOf(stored.parameters, kPreviousMetadataLocation) &&
        !IsTableLocked(txn, NameOf(stored))) {
      return;
    }
  }
  // Iceberg's clients match the start of this text.
  Fail(ErrorKind::kConflict,
       "The table has been modified. The parameter value for key '{}' is '{}'. The change's {} is "
       "'{}'",
       kMetadataLocation, current, kPreviousMetadataLocation, base);
}

}  // namespace skep::catalog
