#include "catalog/location_users.h"

#include <algorithm>
#include <numeric>

#include "model/batches.h"
#include "store/storage.h"

namespace skep::catalog {
namespace {

// The ways that rows may spell what comes before a path on this location's file system.
std::vector<std::string> RootSpellings(const fs::Location& location) {
  if (location.IsLocal()) return {"file:", "file://"};
  const std::string rest = "://" + location.authority();
  if (!location.scheme().starts_with("s3")) return {location.scheme() + rest};
  return {"s3" + rest, "s3a" + rest, "s3n" + rest};
}

// The paths that rows name from `low` up to `high`, each with a slash at its end, sorted.
std::vector<std::string> PathsBetween(store::Transaction& txn, const fs::Location& file_system,
                                      const std::string& low, const std::string& high) {
  std::vector<std::string> paths;
  for (const std::string& root : RootSpellings(file_system)) {
    for (const std::string& text : store::LocationsBetween(txn, root + low, root + high)) {
      paths.push_back(text.substr(root.size()) + "/");
    }
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

std::vector<size_t> CountLocationUsers(store::Transaction& txn,
                                       const std::vector<fs::Location>& directories) {
  // A few directories are looked up one by one, since much may lie between them.
  const size_t batch_size = directories.size() <= 16 ? 1 : kBatchSize;
  std::vector<size_t> order(directories.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t i) -> const fs::Location& { return directories[i]; });
  std::vector<size_t> counts(directories.size());
  for (std::span rest(order); !rest.empty();) {
    const fs::Location& first = directories[rest[0]];
    size_t size = 0;
    std::string high;
    for (; size < std::min(rest.size(), batch_size); ++size) {
      const fs::Location& next = directories[rest[size]];
      if (next.scheme() != first.scheme() || next.authority() != first.authority()) break;
      high = std::max(high, next.path() + "0");  // "0" follows "/".
    }
    const std::vector<std::string> paths = PathsBetween(txn, first, first.path(), high);
    for (const size_t i : rest.first(size)) {
      counts[i] = std::ranges::lower_bound(paths, directories[i].path() + "0") -
                  std::ranges::lower_bound(paths, directories[i].path() + "/");
    }
    rest = rest.subspan(size);
  }
  return counts;
}

}  // namespace skep::catalog
