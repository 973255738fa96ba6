#include "cli/serve.h"

#include <sys/resource.h>

#include <csignal>

#include "catalog/upkeep.h"
#include "cli/monitoring.h"
#include "cli/serve_settings.h"
#include "net/server.h"

namespace skep::cli {
namespace {

// Call before any thread starts, so that only WaitForStop sees the signals.
sigset_t HoldStopSignals() {
  std::signal(SIGPIPE, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

bool WaitForStop(const sigset_t& signals, std::chrono::seconds timeout) {
  const timespec wait{.tv_sec = timeout.count()};
  return sigtimedwait(&signals, nullptr, &wait) > 0;
}

// The usual soft limit of 1,024 is below the number of connections.
void RaiseOpenFileLimit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

std::unique_ptr<store::Store> OpenStore(const ServeSettings& settings) {
  try {
    return std::make_unique<store::Store>(settings.database, settings.pool_size);
  } catch (const Error& error) {
    Fail(error.kind(), "cannot open {}: {}", settings.database.Describe(), error.what());
  }
}

// The address for a client on this machine.
std::string ClientAddress(const std::string& bind, uint16_t port) {
  const std::string host = bind == "0.0.0.0" || bind == "::" ? "localhost" : bind;
  return fmt::format("{}:{}", host.find(':') == host.npos ? host : "[" + host + "]", port);
}

void PrintWelcome(const ServeSettings& settings, uint16_t thrift_port, uint16_t http_port) {
  fmt::print(
      "Skep is ready.\n"
      "  Thrift     thrift://{0}\n"
      "  HTTP       http://{1}\n"
      "  REST       http://{1} (the Iceberg catalog)\n"
      "  Database   {2}\n"
      "  Warehouse  {3}\n"
      "To connect:\n"
      "  Spark      --conf spark.sql.catalogImplementation=hive "
      "--conf spark.hadoop.hive.metastore.uris=thrift://{0} --conf spark.sql.warehouse.dir={3}\n"
      "  Trino      hive.metastore.uri=thrift://{0}\n"
      "  PyIceberg  load_catalog(\"skep\", uri=\"thrift://{0}\")\n",
      ClientAddress(settings.bind, thrift_port), ClientAddress(settings.bind, http_port),
      settings.database.Describe(), settings.catalog.warehouse.ToString());
  std::fflush(stdout);
}

void HousekeepUntilStopped(const catalog::Session& session, const sigset_t& signals) {
  using std::chrono::seconds;
  const catalog::Settings& settings = session.service.settings;
  const seconds shortest = settings.event_retention.count() == 0
                               ? settings.lock_timeout
                               : std::min(settings.lock_timeout, settings.event_retention);
  while (!WaitForStop(signals, std::clamp(shortest / 4, seconds(1), seconds(30)))) {
    try {
      catalog::Housekeep(session);
    } catch (const Error& error) {
      log::Warn("housekeeping failed", {{"error", error.what()}});
    }
  }
}

int Serve(const Options& options) {
  const ServeSettings settings = ServeSettings::From(options);
  log::SetLevel(settings.log_level);
  RaiseOpenFileLimit();
  net::Listener thrift_listener(settings.bind, settings.thrift_port);
  net::Listener http_listener(settings.bind, settings.http_port);
  const uint16_t thrift_port = thrift_listener.port();
  const uint16_t http_port = http_listener.port();

  fs::FileSystems files;
  fs::AddRemoteFileSystems(files, settings.remote);
  const std::unique_ptr<store::Store> store = OpenStore(settings);
  catalog::Service service{*store, files, settings.catalog};
  const catalog::Session own_session{.service = service, .user = "skep"};
  catalog::Initialize(own_session);

  const sigset_t signals = HoldStopSignals();
  Metrics metrics;
  const thrift::Front front(service, settings.thrift, metrics);
  const net::Server thrift_server(std::move(thrift_listener), settings.max_connections,
                                  [&](net::Socket& socket) { front.ServeConnection(socket); });
  AddServiceGauges(metrics, own_session);
  metrics.AddGauge("skep_thrift_connections", "Open Thrift connections", {},
                   [&] { return static_cast<double>(thrift_server.connection_count()); });
  const rest::Front rest_front(service, settings.rest, metrics);
  const http::Handler answer = [&](const http::Request& request) {
    if (rest::Front::Serves(request)) return rest_front.Answer(request);
    return AnswerMonitoring(request, own_session, metrics);
  };
  const net::Server http_server(
      std::move(http_listener), settings.max_connections,
      [&](net::Socket& socket) { http::ServeConnection(socket, answer); });

  log::Info("serving", {{"thrift", ClientAddress(settings.bind, thrift_port)},
                        {"http", ClientAddress(settings.bind, http_port)},
                        {"database", settings.database.Describe()}});
  PrintWelcome(settings, thrift_port, http_port);
  HousekeepUntilStopped(own_session, signals);
  log::Info("stopping");
  return 0;
}

}  // namespace

Command ServeCommand() { return {"serve", "Run the metastore", ServeOptions(), Serve}; }

}  // namespace skep::cli
