#pragma once

#include <functional>
#include <memory>

#include "model/error.h"
#include "sql/dialect.h"
#include "sql/url.h"

namespace skep::sql {

// Classified by error code, never by text.
enum class Fault {
  kContention,    // A deadlock or serialization failure.
  kConstraint,    // A unique or foreign key; a concurrent change may be the cause.
  kDisconnected,  // The connection is of no further use.
  kOther,
};

class Failure : public Error {
 public:
  Failure(Fault fault, const std::string& message)
      : Error(ErrorKind::kUnavailable, "Database error: " + message), fault_(fault) {}

  [[nodiscard]] Fault fault() const { return fault_; }

 private:
  Fault fault_;
};

// Reads see one snapshot. Writes see the latest committed rows, and lock what they rely on.
enum class Access { kRead, kWrite };

struct ColumnInfo {
  std::string table;
  std::string column;
  int64_t max_characters = 0;  // Zero means no limit.
  int64_t max_bytes = 0;
};

// Must not use the connection.
using RowHandler = std::function<void(Row&)>;

// One connection, used by one thread at a time. dialect.h says how statements are written.
class Connection {
 public:
  // A SQLite connection opened for kRead cannot write. Throws Failure.
  static std::unique_ptr<Connection> Open(const Url& url, Access access);

  explicit Connection(Engine engine) : engine_(engine) {}
  virtual ~Connection() = default;
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  virtual void Begin(Access access) = 0;
  // Drops the handlers of queued statements without calling them.
  virtual void Rollback() noexcept = 0;

  // Starts a statement. Its rows arrive, and its errors are thrown, no later than the next Flush,
  // so that PostgreSQL can take several in one round trip. Statements run in order.
  // Refuses text that holds NUL or is not UTF-8, which PostgreSQL cannot store.
  void Queue(std::string_view statement, const Values& values = {}, RowHandler on_row = {});

  // Waits for all queued statements. Returns how many rows the last one matched.
  virtual int64_t Flush() = 0;

  void Query(std::string_view statement, const Values& values, RowHandler on_row);
  int64_t Execute(std::string_view statement, const Values& values = {});
  // The first column of the first row, or of all rows.
  std::optional<int64_t> QueryInt(std::string_view statement, const Values& values = {});
  std::optional<std::string> QueryText(std::string_view statement, const Values& values = {});
  std::vector<int64_t> QueryInts(std::string_view statement, const Values& values = {});
  std::vector<std::string> QueryTexts(std::string_view statement, const Values& values = {});

  // Every column of every table in the database.
  virtual std::vector<ColumnInfo> DescribeColumns() = 0;

  // Keeps other servers from changing the schema meanwhile.
  virtual void LockSchema() = 0;
  virtual void UnlockSchema() = 0;
  // Runs one statement written as ddl.h describes. What exists already is left as it is.
  virtual void ExecuteDdl(std::string_view statement) = 0;

  [[nodiscard]] virtual bool IsBroken() const = 0;
  // Whether the database has answered a query since Begin.
  [[nodiscard]] bool has_answered() const { return has_answered_; }
  [[nodiscard]] Engine engine() const { return engine_; }

 protected:
  // Prepared statements that a connection keeps; past this it starts afresh.
  static constexpr size_t kMaxPreparedStatements = 400;

  void set_has_answered(bool answered) { has_answered_ = answered; }

 private:
  virtual void Send(std::string_view statement, const Values& values, RowHandler on_row) = 0;

  Engine engine_;
  bool has_answered_ = false;
};

}  // namespace skep::sql
