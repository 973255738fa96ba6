#include "catalog/notifications.h"

#include <numeric>

#include "catalog/change.h"
#include "catalog/lookup.h"
#include "model/batches.h"
#include "model/clock.h"
#include "store/events.h"

namespace skep::catalog {
namespace {

store::EventFilter FilterByName(int64_t after_id, const std::string& catalog,
                                const std::string& database, std::vector<std::string> tables) {
  for (std::string& table : tables) table = NormalizeName(table);
  return {.after_id = after_id,
          .catalog = NormalizeName(catalog),
          .database = NormalizeName(database),
          .tables = std::move(tables)};
}

std::vector<events::Event> FiredEvents(store::Transaction& txn, const FireEventRequest& request) {
  store::StoredTable table =
      RequireTable(txn, ObjectName::Parse(request.dbName, request.tableName, request.catName));
  for (const auto& [key, value] : request.tblParams) table.table.parameters[key] = value;
  std::vector<events::Event> fired;
  const auto fire = [&](const std::vector<std::string>& values, const auto& make) {
    if (values.empty()) return fired.push_back(make(nullptr));
    const Partition partition =
        RequirePartition(txn, store::AsPartitioned(table), values).WithColumns();
    fired.push_back(make(&partition));
  };
  const FireEventRequestData& data = request.data;
  if (data.__isset.refreshEvent) {
    fire(request.partitionVals, [&](const Partition* partition) {
      return events::Reloaded(table.table, partition, data.refreshEvent);
    });
  }
  for (const auto& insert :
       data.__isset.insertData ? std::vector{data.insertData} : data.insertDatas) {
    fire(insert.partitionVal.empty() ? request.partitionVals : insert.partitionVal,
         [&](const Partition* partition) {
           return events::DataInserted(table.table, partition, insert);
         });
  }
  return fired;
}

}  // namespace

int64_t CurrentEventId(const Session& session) {
  return Read(session, [](store::Transaction& txn) { return store::LastEventId(txn); });
}

std::vector<NotificationEvent> NextEvents(const Session& session,
                                          const NotificationEventRequest& request) {
  constexpr size_t kMaxReplyBytes = 64 << 20;
  store::EventFilter filter =
      FilterByName(request.lastEvent, request.catName, request.dbName, request.tableNames);
  filter.types = request.eventTypeList;
  filter.skipped_types = request.eventTypeSkipList;
  return Read(session, [&](store::Transaction& txn) {
    return store::ReadEvents(txn, filter, request.maxEvents > 0 ? request.maxEvents : INT32_MAX,
                             kMaxReplyBytes);
  });
}

int64_t CountEvents(const Session& session, const NotificationEventsCountRequest& request) {
  store::EventFilter filter = FilterByName(
      request.fromEventId, request.catName.empty() ? std::string(kDefaultCatalog) : request.catName,
      request.dbName, request.tableNames);
  if (request.__isset.toEventId) filter.last_id = request.toEventId;
  const int64_t count =
      Read(session, [&](store::Transaction& txn) { return store::CountEvents(txn, filter); });
  return request.__isset.limit ? std::min(count, request.limit) : count;
}

std::vector<int64_t> FireEvents(const Session& session, const FireEventRequest& request) {
  return Mutate(session, [&](Change& change) {
    const std::vector<events::Event> fired = FiredEvents(change.txn, request);
    if (fired.empty() || !request.successful ||
        session.service.settings.event_retention.count() == 0) {
      return std::vector<int64_t>();
    }
    std::vector<int64_t> ids(fired.size());
    std::iota(ids.begin(), ids.end(), store::AppendEvents(change.txn, fired));
    return ids;
  });
}

void ExpireEvents(const Session& session) {
  const int64_t retention = session.service.settings.event_retention.count();
  if (retention == 0) return;
  const auto delete_batch = [&](Change& change) {
    return store::DeleteEventsBefore(change.txn, NowSeconds() - retention);
  };
  while (Mutate(session, delete_batch) == kBatchSize) {
  }
}

}  // namespace skep::catalog
