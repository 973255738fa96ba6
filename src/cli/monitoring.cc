#include "cli/monitoring.h"

#include "catalog/locks.h"
#include "catalog/upkeep.h"
#include "observe/log.h"

namespace skep::cli {
namespace {

http::Response Readiness(const catalog::Session& session) {
  try {
    catalog::CheckDatabase(session);
    return {.body = "ready\n"};
  } catch (const Error& error) {
    log::Warn("not ready", {{"error", error.what()}});
    return {.status = 503, .body = "the database does not answer\n"};
  }
}

}  // namespace

void AddServiceGauges(Metrics& metrics, const catalog::Session& session) {
  const store::Store& store = session.service.store;
  for (const bool busy : {false, true}) {
    metrics.AddGauge(
        "skep_db_pool_connections", "Open database connections",
        {{"state", busy ? "busy" : "idle"}}, [&store, busy] {
          return static_cast<double>(busy ? store.busy_connections() : store.idle_connections());
        });
  }
  for (const bool acquired : {true, false}) {
    metrics.AddGauge("skep_locks", "Locks in the database",
                     {{"state", acquired ? "acquired" : "waiting"}}, [&session, acquired] {
                       return static_cast<double>(catalog::CountLocks(session, acquired));
                     });
  }
}

http::Response AnswerMonitoring(const http::Request& request, const catalog::Session& session,
                                Metrics& metrics) {
  if (request.path != "/healthz" && request.path != "/readyz" && request.path != "/metrics") {
    return {.status = 404, .body = "not found\n"};
  }
  if (request.method != "GET") {
    return {.status = 405, .body = "use GET\n", .headers = {{"Allow", "GET, HEAD"}}};
  }
  if (request.path == "/healthz") return {.body = "ok\n"};
  if (request.path == "/readyz") return Readiness(session);
  return {.body = metrics.Render(), .content_type = "text/plain; version=0.0.4; charset=utf-8"};
}

}  // namespace skep::cli
