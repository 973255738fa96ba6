#include "store/store.h"

#include "sql/transaction.h"

namespace skep::store {

Store::Store(const sql::Url& url, size_t pool_size)
    : writer_(url.engine == sql::Engine::kSqlite
                  ? std::make_optional<sql::Pool>(url, sql::Access::kWrite, 1)
                  : std::nullopt),
      pool_(url, sql::Access::kRead, pool_size),
      ids_(url),
      schema_(Schema::Open(*write_pool().Acquire())) {}

void Store::Read(const Work& work) { Run(pool_, sql::Access::kRead, work); }

void Store::Write(const Work& work) { Run(write_pool(), sql::Access::kWrite, work); }

void Store::Run(sql::Pool& pool, sql::Access access, const Work& work) {
  sql::RunTransaction(pool, access, [&](sql::Connection& connection) {
    Transaction txn(connection, schema_, ids_);
    work(txn);
  });
}

size_t Store::idle_connections() const {
  return pool_.idle_count() + (writer_ ? writer_->idle_count() : 0);
}

size_t Store::busy_connections() const {
  return pool_.busy_count() + (writer_ ? writer_->busy_count() : 0);
}

}  // namespace skep::store
