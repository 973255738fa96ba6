// The rows of Hive's schema. The other headers of this folder hold the reads and writes of one
// kind of object each. They apply none of Hive's rules, and expect names already normalized.
#pragma once

#include <functional>
#include <optional>

#include "sql/pool.h"
#include "store/ids.h"
#include "store/schema.h"

namespace skep::store {

// kForUpdate locks the object's row until the transaction ends, and reads it after that.
enum class Lock { kNone, kForUpdate };

// An open transaction. `txn->` reaches its connection.
class Transaction {
 public:
  Transaction(sql::Connection& connection, const Schema& schema, IdAllocator& ids)
      : connection_(connection), schema_(schema), ids_(ids) {}

  sql::Connection* operator->() const { return &connection_; }
  [[nodiscard]] const Schema& schema() const { return schema_; }

  // The first of `count` consecutive new ids.
  int64_t NewIds(const Sequence& sequence, size_t count = 1) {
    return ids_.Take(connection_, sequence, static_cast<int64_t>(count));
  }

 private:
  sql::Connection& connection_;
  const Schema& schema_;
  IdAllocator& ids_;
};

// Thread-safe. sql/transaction.h says when work runs again. Work must not start a second
// transaction.
class Store {
 public:
  using Work = std::function<void(Transaction&)>;

  // Connects, and opens the schema. Throws Error.
  Store(const sql::Url& url, size_t pool_size);

  void Read(const Work& work);
  void Write(const Work& work);

  // Whether one open write holds up all the others.
  [[nodiscard]] bool HasOneWriter() const { return writer_.has_value(); }

  [[nodiscard]] size_t idle_connections() const;
  [[nodiscard]] size_t busy_connections() const;

 private:
  sql::Pool& write_pool() { return writer_ ? *writer_ : pool_; }
  void Run(sql::Pool& pool, sql::Access access, const Work& work);

  std::optional<sql::Pool> writer_;  // Only for SQLite. Closes last, so that it checkpoints.
  sql::Pool pool_;
  IdAllocator ids_;
  Schema schema_;
};

}  // namespace skep::store
