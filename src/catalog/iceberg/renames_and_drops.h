// Neither needs the metadata file, so both work on a table that has lost it.
#pragma once

#include "catalog/iceberg/objects.h"
#include "catalog/iceberg/receipts.h"

namespace skep::catalog {

// No file moves.
void RenameIcebergObject(const Submission& submission, const IcebergName& from,
                         const IcebergName& to);

// With `purge`, a table's files are deleted after the commit, as purge.h describes.
void DropIcebergObject(const Submission& submission, const IcebergName& name, bool purge);

}  // namespace skep::catalog
