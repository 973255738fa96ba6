#pragma once

#include "fs/location.h"
#include "store/store.h"

namespace skep::catalog {

// For each directory, how many databases, tables and partitions lie in it or under it, by the rows
// as they are now. Locations are compared as written: symbolic links are not followed.
std::vector<size_t> CountLocationUsers(store::Transaction& txn,
                                       const std::vector<fs::Location>& directories);

}  // namespace skep::catalog
