#include "catalog/iceberg/commit_lock.h"

#include <algorithm>
#include <thread>

#include "catalog/locks.h"
#include "observe/log.h"
#include "store/locks.h"

namespace skep::catalog {
namespace {

bool LockCovers(const store::LockRow& lock, const ObjectName& name) {
  // A read lock on a database only keeps the database from being dropped.
  return lock.database == name.database.name &&
         (lock.table ? lock.table == name.name : lock.type != LockType::SHARED_READ);
}

LockRequest ExclusiveLockOn(const std::vector<ObjectName>& tables, const std::string& user) {
  LockRequest request;
  request.user = user;
  request.hostname = "skep";
  request.__set_agentInfo("Iceberg REST commit");
  for (const ObjectName& name : tables) {
    LockComponent& component = request.component.emplace_back();
    component.type = LockType::EXCLUSIVE;
    component.level = LockLevel::TABLE;
    component.dbname = name.database.name;
    component.__set_tablename(name.name);
  }
  return request;
}

}  // namespace

bool IsTableLocked(store::Transaction& txn, const ObjectName& name) {
  return std::ranges::any_of(
      store::ListLocks(txn, name.database.name),
      [&](const store::LockRow& lock) { return lock.acquired && LockCovers(lock, name); });
}

CommitLock::~CommitLock() {
  try {
    Release();
  } catch (const std::exception& error) {
    log::Warn("a commit's lock is left to expire", {{"error", error.what()}});
  }
}

bool CommitLock::Admits(store::Transaction& txn) const {
  // Finding our lock locks its rows, so it cannot expire before the commit.
  if (id_) return !store::FindLock(txn, *id_).empty();
  std::vector<std::string> databases;
  for (const ObjectName& name : tables_) databases.push_back(name.database.name);
  const int64_t id = store::NextLockId(txn);
  return std::ranges::none_of(store::EarlierLocks(txn, id, databases), [&](const auto& lock) {
    return std::ranges::any_of(tables_, [&](const auto& name) { return LockCovers(lock, name); });
  });
}

void CommitLock::Await(std::chrono::steady_clock::time_point deadline) {
  constexpr std::chrono::milliseconds kLongestPause(100);
  Release();
  LockResponse lock = RequestLock(session_, ExclusiveLockOn(tables_, session_.user));
  id_ = lock.lockid;
  for (std::chrono::milliseconds pause(2); lock.state != LockState::ACQUIRED;
       pause = std::min(2 * pause, kLongestPause)) {
    if (std::chrono::steady_clock::now() >= deadline) {
      Fail(ErrorKind::kConflict, "Timed out waiting for a Hive lock on {}{}",
           tables_[0].Qualified(), tables_.size() > 1 ? " or another table of the commit" : "");
    }
    std::this_thread::sleep_for(pause);
    lock = CheckLock(session_, *id_);
  }
}

void CommitLock::Release() {
  if (const auto id = std::exchange(id_, std::nullopt)) Unlock(session_, *id);
}

}  // namespace skep::catalog
