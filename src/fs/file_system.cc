#include "fs/file_system.h"

#include "fs/local.h"
#include "model/error.h"

namespace skep::fs {

FileSystems::FileSystems() { Add("file", MakeLocalFileSystem()); }

void FileSystems::Add(const std::string& scheme, std::shared_ptr<FileSystem> file_system) {
  by_scheme_[scheme] = std::move(file_system);
}

bool FileSystems::CanReach(const Location& location) const {
  return by_scheme_.contains(location.scheme());
}

FileSystem& FileSystems::For(const Location& location) const {
  if (!CanReach(location)) {
    Fail(ErrorKind::kRefused,
         "Cannot reach the files at {}: this server has no file system for '{}'. "
         "Only external tables can live there",
         location.ToString(), location.scheme());
  }
  return *by_scheme_.at(location.scheme());
}

}  // namespace skep::fs
