#pragma once

#include <chrono>

#include "catalog/session.h"
#include "net/socket.h"
#include "observe/metrics.h"
#include "thrift/wire.h"

namespace skep::thrift {

struct Settings {
  WireFormat format;
  size_t max_message_bytes = 0;
  std::chrono::seconds idle_timeout{};
};

// The Hive Metastore protocol. Thread-safe.
class Front {
 public:
  Front(catalog::Service& service, const Settings& settings, Metrics& metrics);
  ~Front();

  // Answers calls until the client leaves. Throws if it sends what cannot be followed.
  void ServeConnection(net::Socket& socket) const;

 private:
  class State;
  std::unique_ptr<const State> state_;
};

}  // namespace skep::thrift
