// Steps that S3 and HDFS have in common.
#pragma once

#include <optional>
#include <string>

#include "fs/file_system.h"
#include "fs/http_client.h"

namespace skep::fs {

// The highest directory that must be made for `directory` to exist. `find` acts as Stat.
// Throws RemoteFailure if a file is in the way.
template <typename Find>
std::optional<Location> HighestMissing(const Location& directory, const Find& find) {
  std::optional<Location> highest;
  for (std::optional<Location> place = directory; place; place = place->Parent()) {
    if (const std::optional<FileInfo> found = find(*place)) {
      if (found->is_directory) break;
      throw RemoteFailure(place->ToString() + " is a file");
    }
    highest = place;
  }
  return highest;
}

// The body of a successful reply to a request for `file`.
inline std::string ContentOf(const Location& file, HttpReply&& reply, size_t max_bytes) {
  if (reply.is_too_large) {
    Fail(ErrorKind::kRefused, "The file {} is too large; the limit is {} bytes", file.ToString(),
         max_bytes);
  }
  return std::move(reply.body);
}

}  // namespace skep::fs
