#include "catalog/deletions.h"

#include <algorithm>
#include <set>

#include "model/batches.h"
#include "model/parallel.h"
#include "observe/log.h"
#include "store/storage.h"

namespace skep::catalog {
namespace {

// Ends a listing early.
struct FileFound : std::exception {};

bool HoldsFiles(fs::FileSystem& files, const fs::Location& directory) {
  try {
    files.ListFiles(directory, [](const fs::Location&, const fs::FileInfo&) { throw FileFound(); });
  } catch (const FileFound&) {
    return true;
  }
  return false;
}

// The ways that rows may spell a location.
std::vector<std::string> Spellings(const fs::Location& location) {
  if (location.IsLocal()) return {"file:" + location.path(), "file://" + location.path()};
  if (!location.scheme().starts_with("s3")) return {location.ToString()};
  const std::string rest = location.ToString().substr(location.scheme().size());
  return {"s3" + rest, "s3a" + rest, "s3n" + rest};
}

// The locations of tables and databases in or between `deletions`, which are on one file system.
std::vector<fs::Location> LocationsAround(store::Transaction& txn,
                                          std::span<const Deletions::Deletion> deletions) {
  const auto end_of = [](const Deletions::Deletion& d) { return d.directory.path() + "0"; };
  const fs::Location& last = std::ranges::max_element(deletions, {}, end_of)->directory;
  const std::vector<std::string> lows = Spellings(deletions.front().directory);
  const std::vector<std::string> highs = Spellings(last);
  std::vector<fs::Location> locations;
  for (size_t i = 0; i < lows.size(); ++i) {
    // "0" follows "/".
    for (const std::string& text : store::LocationsBetween(txn, lows[i], highs[i] + "0")) {
      locations.push_back(fs::Location::Parse(text));
    }
  }
  return locations;
}

bool IsInUse(const Deletions::Deletion& deletion, const std::vector<fs::Location>& in_use) {
  const auto users = std::ranges::count_if(
      in_use, [&](const fs::Location& other) { return deletion.directory.Contains(other); });
  return users > (deletion.is_for_remaining_table ? 1 : 0);
}

}  // namespace

bool LogFailure(std::string_view message, const fs::Location& location,
                const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const Error& error) {
    log::Warn(message, {{"location", location.ToString()}, {"error", error.what()}});
    return false;
  }
}

void Deletions::Add(Deletion deletion) {
  static_cast<void>(service_.files.For(deletion.directory));
  deletions_.push_back(std::move(deletion));
}

void Deletions::SpareLocationsInUse(store::Transaction& txn) {
  std::ranges::stable_sort(deletions_, {}, &Deletion::directory);
  std::vector<Deletion> kept;
  for (std::span rest(deletions_); !rest.empty();) {
    size_t count = 1;
    while (count < std::min(rest.size(), kBatchSize) &&
           rest[count].directory.scheme() == rest[0].directory.scheme() &&
           rest[count].directory.IsOnSameFileSystem(rest[0].directory)) {
      ++count;
    }
    const std::vector<fs::Location> in_use = LocationsAround(txn, rest.first(count));
    for (Deletion& deletion : rest.first(count)) {
      if (!IsInUse(deletion, in_use)) {
        kept.push_back(std::move(deletion));
      } else if (deletion.extent == Extent::kContents) {
        Fail(ErrorKind::kRefused, "Cannot empty {}: it holds another table or database",
             deletion.directory.ToString());
      } else {
        log::Warn("kept a directory that holds another table or database",
                  {{"location", deletion.directory.ToString()}});
      }
    }
    rest = rest.subspan(count);
  }
  deletions_ = std::move(kept);
}

void Deletions::Run() {
  // A tree can be found free of files only once the others are gone.
  const auto last = std::ranges::stable_partition(
      deletions_, [](const Deletion& deletion) { return deletion.extent != Extent::kIfNoFiles; });
  const auto run = [this](const Deletion& deletion) {
    if (!LogFailure("cannot delete data", deletion.directory, [&] { Delete(deletion); }) &&
        deletion.extent == Extent::kContents) {
      Fail(ErrorKind::kOutcomeUnknown, "Not all files in {} could be deleted; the log says why",
           deletion.directory.ToString());
    }
  };
  const bool remote = std::ranges::any_of(
      deletions_, [](const Deletion& deletion) { return !deletion.directory.IsLocal(); });
  ForEachInParallel(deletions_.size() - last.size(), remote ? kRemoteFileThreads : 1,
                    [&](size_t i) { run(deletions_[i]); });
  PruneParents();
  std::ranges::for_each(last, run);
}

void Deletions::Delete(const Deletion& deletion) const {
  const fs::Location& directory = deletion.directory;
  const fs::Location& warehouse = service_.settings.warehouse;
  fs::FileSystem& files = service_.files.For(directory);
  if (directory.IsRoot() || directory.Contains(warehouse) ||
      (directory.IsOnSameFileSystem(warehouse) &&
       files.Resolve(directory).Contains(files.Resolve(warehouse)))) {
    log::Warn("kept a directory that holds the warehouse", {{"location", directory.ToString()}});
    return;
  }
  if (deletion.extent == Extent::kIfNoFiles && HoldsFiles(files, directory)) {
    log::Info("kept a directory that still holds files", {{"location", directory.ToString()}});
    return;
  }
  files.Delete(directory, deletion.disposal);
  if (deletion.extent == Extent::kContents) files.CreateDirectory(directory);
}

void Deletions::PruneParents() const {
  std::set<fs::Location, std::greater<>> deepest_first;
  for (const Deletion& deletion : deletions_) {
    if (!deletion.prune_below) continue;
    const fs::Location& top = *deletion.prune_below;
    for (auto parent = deletion.directory.Parent();
         parent && top.Contains(*parent) && !parent->Contains(top); parent = parent->Parent()) {
      if (!parent->Contains(service_.settings.warehouse)) deepest_first.insert(*parent);
    }
  }
  for (const fs::Location& directory : deepest_first) {
    LogFailure("cannot remove an empty directory", directory,
               [&] { service_.files.For(directory).DeleteIfEmpty(directory); });
  }
}

}  // namespace skep::catalog
