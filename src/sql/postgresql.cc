#include <fmt/format.h>
#include <libpq-fe.h>

#include <charconv>
#include <deque>
#include <exception>

#include <unordered_map>
#include <utility>

#include "model/text.h"
#include "sql/ddl.h"
#include "sql/drivers.h"

namespace skep::sql {
namespace {

using PgResult = std::unique_ptr<PGresult, decltype(&PQclear)>;

// Every statement is a look-up by key. Without these, a plan made while a table was empty goes on
// scanning it until the next ANALYZE.
constexpr const char* kSessionSettings =
    "set enable_seqscan = off; set enable_hashjoin = off; set enable_mergejoin = off;"
    "set enable_bitmapscan = off; set jit = off; set max_parallel_workers_per_gather = 0;"
    "set plan_cache_mode = force_generic_plan; set bytea_output = hex;"
    "set client_min_messages = error";

class PgRow : public Row {
 public:
  PgRow(const PGresult* result, int row) : result_(result), row_(row) {}

 private:
  bool IsNull(int column) override { return PQgetisnull(result_, row_, column) != 0; }
  int64_t IntAt(int column) override {
    const std::string_view text = TextAt(column);
    return text == "t" ? 1 : ParseInteger(text).value_or(0);
  }
  double DoubleAt(int column) override {
    const std::string_view text = TextAt(column);
    double number = 0;
    std::from_chars(text.begin(), text.end(), number);
    return number;
  }
  std::string_view TextAt(int column) override {
    return {PQgetvalue(result_, row_, column),
            static_cast<size_t>(PQgetlength(result_, row_, column))};
  }
  std::string BytesAt(int column) override {
    size_t size = 0;
    const std::unique_ptr<unsigned char, decltype(&PQfreemem)> bytes(
        PQunescapeBytea(reinterpret_cast<const unsigned char*>(TextAt(column).data()), &size),
        PQfreemem);
    if (!bytes) throw std::bad_alloc();
    return {reinterpret_cast<const char*>(bytes.get()), size};
  }

  const PGresult* result_;
  int row_;
};

// Values as libpq takes them: bytes in binary, and all else as text.
class PgParameters {
 public:
  explicit PgParameters(const Values& values) {
    const Overloaded add{
        [&](std::monostate) { Add(nullptr); },
        [&](int64_t number) { AddOwned(std::to_string(number)); },
        [&](double number) { AddOwned(fmt::format("{}", number)); },
        [&](const std::string& text) { Add(text.c_str()); },
        [&](const Bytes& bytes) { Add(bytes.data.data(), static_cast<int>(bytes.data.size()), 1); },
        [&](IdList ids) { AddOwned(fmt::format("{{{}}}", fmt::join(ids, ","))); },
        [&](TextList texts) { AddOwned(TextArray(texts)); }};
    for (const Value& value : values) std::visit(add, value.data);
  }

  int Send(PGconn* handle, const std::string& statement_name) const {
    return PQsendQueryPrepared(handle, statement_name.c_str(), static_cast<int>(data_.size()),
                               data_.data(), lengths_.data(), formats_.data(), 0);
  }

 private:
  static std::string TextArray(TextList texts) {
    std::string array = "{";
    for (const std::string& text : texts) {
      array += array.size() > 1 ? ",\"" : "\"";
      for (const char c : text) {
        if (c == '"' || c == '\\') array += '\\';
        array += c;
      }
      array += '"';
    }
    return array + "}";
  }

  void Add(const char* data, int length = 0, int format = 0) {
    data_.push_back(data);
    lengths_.push_back(length);
    formats_.push_back(format);
  }
  void AddOwned(std::string text) { Add(owned_.emplace_back(std::move(text)).c_str()); }

  std::deque<std::string> owned_;
  std::vector<const char*> data_;
  std::vector<int> lengths_;
  std::vector<int> formats_;
};

std::string FirstLine(const char* message) {
  return std::string(Trim(Split(message == nullptr ? "" : message, '\n')[0]));
}

// JDBC URLs carry options that libpq does not know; those are left out.
std::map<std::string, std::string> ConnectionKeywords(const Url& url) {
  std::map<std::string, std::string> keywords = {
      {"host", url.host},           {"port", std::to_string(url.port)}, {"dbname", url.database},
      {"user", url.user},           {"password", url.password},         {"connect_timeout", "10"},
      {"client_encoding", "UTF8"},  {"application_name", "skep"},       {"keepalives_idle", "30"},
      {"tcp_user_timeout", "60000"}};
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> known(PQconndefaults(),
                                                                           PQconninfoFree);
  for (const PQconninfoOption* option = known.get();
       option != nullptr && option->keyword != nullptr; ++option) {
    if (url.options.contains(option->keyword)) {
      keywords[option->keyword] = url.options.at(option->keyword);
    }
  }
  for (const auto& [key, value] : url.options) {
    if (key == "ssl" && value == "true") keywords.emplace("sslmode", "verify-full");
    if (key == "currentSchema") keywords.emplace("options", "-c search_path=" + value);
  }
  return keywords;
}

// Always in pipeline mode: Queue sends, and Flush reads the answers.
class PgConnection : public Connection {
 public:
  explicit PgConnection(const Url& url) : Connection(Engine::kPostgresql) {
    const auto settings = ConnectionKeywords(url);
    std::vector<const char*> keywords;
    std::vector<const char*> values;
    for (const auto& [keyword, value] : settings) {
      keywords.push_back(keyword.c_str());
      values.push_back(value.c_str());
    }
    keywords.push_back(nullptr);
    handle_.reset(PQconnectdbParams(keywords.data(), values.data(), 0));
    Check(PQstatus(handle_.get()) == CONNECTION_OK);
    PQsetNoticeProcessor(handle_.get(), [](void*, const char*) {}, nullptr);
    const PgResult result(PQexec(handle_.get(), kSessionSettings), PQclear);
    Check(PQresultStatus(result.get()) == PGRES_COMMAND_OK);
    Check(PQenterPipelineMode(handle_.get()) == 1);
  }

  void Begin(Access access) override {
    set_has_answered(false);
    if (prepared_.size() >= kMaxPreparedStatements) {
      prepared_.clear();
      SendUnprepared("deallocate all");
    }
    Queue(access == Access::kWrite ? "begin isolation level read committed"
                                   : "begin isolation level repeatable read read only");
  }

  void Rollback() noexcept override {
    for (Pending& pending : pending_) pending.on_row = nullptr;
    try {
      if (!IsBroken()) Drain();
      if (!IsBroken()) {
        SendUnprepared("rollback");
        Flush();
      }
    } catch (const std::exception&) {
      broken_ = true;
    }
  }

  int64_t Flush() override {
    if (const std::exception_ptr error = Drain()) std::rethrow_exception(error);
    return matched_;
  }

  std::vector<ColumnInfo> DescribeColumns() override {
    std::vector<ColumnInfo> columns;
    Query(
        "select t.relname, c.attname, case when c.atttypid in (1042, 1043) "
        "then greatest(c.atttypmod - 4, 0) else 0 end, 0 "
        "from pg_class t join pg_attribute c on c.attrelid = t.oid "
        "where t.relkind in ('r', 'p') and c.attnum > 0 and not c.attisdropped "
        "and t.relnamespace <> 'pg_catalog'::regnamespace and pg_table_is_visible(t.oid)",
        {}, CollectColumns(columns));
    return columns;
  }

  void LockSchema() override { Execute("select pg_advisory_lock(hashtext('skep schema'))"); }
  void UnlockSchema() override { Execute("select pg_advisory_unlock(hashtext('skep schema'))"); }
  void ExecuteDdl(std::string_view statement) override {
    SendUnprepared(RenderDdl(engine(), statement));
    Flush();
  }

  [[nodiscard]] bool IsBroken() const override {
    return broken_ || PQstatus(handle_.get()) != CONNECTION_OK;
  }

 private:
  struct Pending {
    RowHandler on_row;
    std::string prepares;  // The statement, if this is its preparation.
  };

  void Send(std::string_view text, const Values& values, RowHandler on_row) override {
    constexpr size_t kMaxPending = 64;
    if (pending_.size() >= kMaxPending) Flush();
    auto prepared = prepared_.find(std::string(text));
    if (prepared == prepared_.end()) {
      const std::string name = "s" + std::to_string(++statement_count_);
      Check(PQsendPrepare(handle_.get(), name.c_str(), Render(engine(), text, values).c_str(), 0,
                          nullptr) == 1);
      pending_.push_back({.prepares = std::string(text)});
      prepared = prepared_.emplace(text, name).first;
    }
    Check(PgParameters(values).Send(handle_.get(), prepared->second) == 1);
    pending_.push_back({.on_row = std::move(on_row)});
  }

  void SendUnprepared(const std::string& text) {
    Check(PQsendQueryParams(handle_.get(), text.c_str(), 0, nullptr, nullptr, nullptr, nullptr,
                            0) == 1);
    pending_.emplace_back();
  }

  // Reads every answer, so that the pipeline is empty whatever happens. Returns the first error.
  std::exception_ptr Drain() {
    if (pending_.empty()) return nullptr;
    const std::vector<Pending> batch = std::exchange(pending_, {});
    Check(PQpipelineSync(handle_.get()) == 1);
    std::exception_ptr error;
    for (const Pending& pending : batch) {
      const PgResult result = NextResult();
      const ExecStatusType status = PQresultStatus(result.get());
      const bool succeeded = status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK;
      if (!succeeded) prepared_.erase(pending.prepares);
      try {
        if (!error && !succeeded) throw FailureOf(result.get());
        if (!error) Deliver(result.get(), pending.on_row);
      } catch (...) {
        error = std::current_exception();
      }
      if (IsBroken() && error) return error;
      NextResult();  // Null ends each statement's results.
    }
    Check(PQresultStatus(NextResult().get()) == PGRES_PIPELINE_SYNC);
    return error;
  }

  PgResult NextResult() { return {PQgetResult(handle_.get()), PQclear}; }

  void Deliver(PGresult* result, const RowHandler& on_row) {
    matched_ = ParseInteger(PQcmdTuples(result)).value_or(0);
    if (!on_row) return;
    set_has_answered(true);
    for (int index = 0, count = PQntuples(result); index < count; ++index) {
      PgRow row(result, index);
      on_row(row);
    }
  }

  Failure FailureOf(const PGresult* result) {
    const char* field = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const std::string_view state = field == nullptr ? "" : field;
    if (state.empty() || state.starts_with("08") || state.starts_with("57P")) return Lost();
    const Fault fault = state == "40001" || state == "40P01"   ? Fault::kContention
                        : state == "23505" || state == "23503" ? Fault::kConstraint
                                                               : Fault::kOther;
    return {fault, FirstLine(PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY))};
  }

  Failure Lost() {
    broken_ = true;
    return {Fault::kDisconnected, FirstLine(PQerrorMessage(handle_.get()))};
  }

  void Check(bool succeeded) {
    if (!succeeded) throw Lost();
  }

  std::unique_ptr<PGconn, decltype(&PQfinish)> handle_{nullptr, PQfinish};
  std::unordered_map<std::string, std::string> prepared_;  // From statement to its name.
  std::vector<Pending> pending_;
  int64_t statement_count_ = 0;
  int64_t matched_ = 0;
  bool broken_ = false;
};

}  // namespace

std::unique_ptr<Connection> OpenPostgresql(const Url& url) {
  return std::make_unique<PgConnection>(url);
}

}  // namespace skep::sql
