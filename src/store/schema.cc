#include "store/schema.h"

#include "model/names.h"
#include "sql/ddl.h"
#include "store/ids.h"

namespace skep::store {
namespace {

constexpr std::string_view kHiveVersion = "4.1.0";
constexpr int64_t kSkepFormat = 1;

const char* const kSchemaScript =
#include "schema.inc"
    ;

// The rows that Hive's schema starts with.
void InsertFirstRows(sql::Connection& connection) {
  connection.Queue("insert into VERSION (VER_ID, SCHEMA_VERSION, VERSION_COMMENT) values (1, ?, ?)",
                   {kHiveVersion, fmt::format("Hive release version {}", kHiveVersion)});
  connection.Queue("insert into CTLGS (CTLG_ID, NAME, DESC, LOCATION_URI) values (1, ?, ?, 'TBD')",
                   {kDefaultCatalog, "Default catalog for Hive"});
  for (const char* model : {"MNotificationLog", "MTxnWriteNotificationLog"}) {
    connection.Queue("insert into SEQUENCE_TABLE (SEQUENCE_NAME, NEXT_VAL) values (?, 1)",
                     {SequenceName(model)});
  }
  connection.Queue("insert into NOTIFICATION_SEQUENCE (NNI_ID, NEXT_EVENT_ID) values (1, 1)");
  connection.Queue(
      "insert into TXNS (TXN_ID, TXN_STATE, TXN_STARTED, TXN_LAST_HEARTBEAT, TXN_USER, TXN_HOST) "
      "values (0, 'c', 0, 0, '', '')");
  for (const char* counter : {"NEXT_LOCK_ID", "TXN_LOCK_TBL", "NEXT_COMPACTION_QUEUE_ID"}) {
    connection.Queue(fmt::format("insert into {} values (1)", counter));
  }
}

// MySQL commits each DDL statement by itself. So SKEP_FORMAT comes first and its row last: while
// the table is empty, creation is unfinished.
void CreateSchema(sql::Connection& connection) {
  const bool atomic = connection.engine() != sql::Engine::kMysql;
  if (atomic) connection.Begin(sql::Access::kWrite);
  connection.ExecuteDdl("create table SKEP_FORMAT (VERSION bigint primary key)");
  for (const std::string& statement : sql::SplitScript(kSchemaScript)) {
    connection.ExecuteDdl(statement);
  }
  if (!atomic) connection.Begin(sql::Access::kWrite);
  InsertFirstRows(connection);
  connection.Queue("insert into SKEP_FORMAT (VERSION) values (?)", {kSkepFormat});
  connection.Execute("commit");
}

std::optional<int64_t> StoredFormat(const Schema& schema, sql::Connection& connection) {
  if (!schema.HasTable("SKEP_FORMAT")) return std::nullopt;
  return connection.QueryInt("select VERSION from SKEP_FORMAT");
}

bool NeedsCreating(const Schema& schema, sql::Connection& connection) {
  if (schema.HasTable("SKEP_FORMAT")) return !StoredFormat(schema, connection);
  return !schema.HasTable("VERSION") && !schema.HasTable("TBLS") && !schema.HasTable("DBS");
}

void CheckVersions(const Schema& schema, sql::Connection& connection) {
  if (!schema.HasTable("VERSION")) {
    Fail(ErrorKind::kRefused,
         "the database has metastore tables but no VERSION table, so its schema is unknown");
  }
  const auto version = connection.QueryText("select SCHEMA_VERSION from VERSION");
  if (!version) {
    Fail(ErrorKind::kRefused, "the database's VERSION table is empty, so its schema is unknown");
  }
  if (*version != kHiveVersion) {
    Fail(ErrorKind::kRefused, "the database has Hive schema {}, and Skep serves {}", *version,
         kHiveVersion);
  }
  if (const auto format = StoredFormat(schema, connection); format > kSkepFormat) {
    Fail(ErrorKind::kRefused, "the database is of Skep format {}, newer than this release's {}",
         format.value_or(0), kSkepFormat);
  }
}

}  // namespace

Schema::Schema(sql::Connection& connection) {
  for (const sql::ColumnInfo& info : connection.DescribeColumns()) {
    tables_[info.table].emplace(info.column, info);
  }
}

Schema Schema::Open(sql::Connection& connection) {
  Schema schema(connection);
  if (NeedsCreating(schema, connection)) {
    connection.LockSchema();
    if (NeedsCreating(Schema(connection), connection)) CreateSchema(connection);
    connection.UnlockSchema();
    schema = Schema(connection);
  }
  CheckVersions(schema, connection);
  return schema;
}

const sql::ColumnInfo& Schema::Column(std::string_view table, std::string_view name) const {
  if (const auto columns = tables_.find(table); columns != tables_.end()) {
    const auto column = columns->second.find(name);
    if (column != columns->second.end()) return column->second;
  }
  Fail(ErrorKind::kUnavailable, "The database has no column {}.{}", table, name);
}

}  // namespace skep::store
