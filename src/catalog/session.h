// The operations of this folder apply Hive's rules. Each is one database transaction, takes the
// caller's Session first, and reports a refusal by throwing Error.
#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <type_traits>

#include "fs/file_system.h"
#include "store/store.h"

namespace skep::catalog {

struct Settings {
  fs::Location warehouse;
  // For locks and transactions without a heartbeat.
  std::chrono::seconds lock_timeout{};
  // Zero turns the notification log off.
  std::chrono::seconds event_retention{};
};

// What all callers share.
struct Service {
  store::Store& store;
  const fs::FileSystems& files;
  Settings settings;
  std::mutex remote_move_mutex;  // See Directories::Move.
};

// One caller.
struct Session {
  Service& service;
  std::string user;
  std::vector<std::string> groups;
};

// Calls `run` with a callback that calls `work`, and returns what `work` returned last.
template <typename Context, typename Work>
auto CaptureResult(const Work& work, const auto& run) {
  using Result = std::invoke_result_t<Work, Context&>;
  if constexpr (std::is_void_v<Result>) {
    run(work);
  } else {
    std::optional<Result> result;
    run([&](Context& context) { result.emplace(work(context)); });
    return *std::move(result);
  }
}

// Runs `work(store::Transaction&)` on one snapshot, and returns its result.
template <typename Work>
auto Read(const Session& session, const Work& work) {
  return CaptureResult<store::Transaction>(
      work, [&](const store::Store::Work& step) { session.service.store.Read(step); });
}

}  // namespace skep::catalog
