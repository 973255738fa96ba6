#include "thrift/front.h"

#include "model/text.h"
#include "observe/log.h"
#include "thrift/routes.h"

namespace skep::thrift {

using apache::thrift::TApplicationException;

class Front::State {
 public:
  State(catalog::Service& service, const Settings& settings, Metrics& metrics)
      : service_(service), settings_(settings), unknown_(metrics.ForMethod("thrift", "unknown")) {
    for (const idl::Method& method : idl::Methods()) {
      series_.push_back(metrics.ForMethod("thrift", std::string(method.name)));
    }
  }

  void Serve(net::Socket& socket) const {
    // A streamed reply holds a database connection while it waits for the client.
    constexpr std::chrono::seconds kStalledWrite(120);
    socket.SetTimeouts(settings_.idle_timeout, kStalledWrite);
    MessageReader reader([&](std::span<char> buffer) { return socket.Read(buffer); },
                         settings_.format, settings_.max_message_bytes);
    const Reply::Sink sink = [&](std::string_view bytes) { socket.Write(bytes); };
    Session session{.service = service_, .user = "anonymous"};
    try {
      while (const auto message = reader.Next()) {
        Reply reply(settings_.format, reader.header(), sink);
        Answer(session, reader.header().name, *message, reply);
      }
    } catch (const MalformedMessage& error) {
      // Only a peer that got as far as a method's name can understand an answer.
      if (!reader.header().name.empty()) {
        Reply(settings_.format, reader.header(), sink)
            .Reject(TApplicationException::PROTOCOL_ERROR, error.what());
      }
      throw;
    }
  }

 private:
  void Answer(Session& session, const std::string& name, std::string_view message,
              Reply& reply) const {
    const auto start = std::chrono::steady_clock::now();
    const idl::Method* method = FindMethod(name);
    // The only one-way call is `shutdown`, which Java clients send when they close.
    if (method != nullptr && method->one_way) return;
    const Routes::Handler* handler = method == nullptr ? nullptr : routes_.Find(*method);
    if (handler == nullptr) {
      log::Info("unknown method", {{"method", name}, {"user", session.user}});
      unknown_->Record({}, "TApplicationException");
      reply.Reject(TApplicationException::UNKNOWN_METHOD, "Invalid method name: '" + name + "'");
      return;
    }
    const std::string_view error = Call(session, *method, *handler, message, reply);
    series_[method - idl::Methods().data()]->Record(std::chrono::steady_clock::now() - start,
                                                    error);
  }

  // Returns the name of the exception that it answered with, if any.
  std::string_view Call(Session& session, const idl::Method& method, const Routes::Handler& handler,
                        std::string_view message, Reply& reply) const {
    const auto report = [&](log::Level level, const char* error) {
      log::Write(level, "call failed",
                 {{"method", method.name}, {"user", session.user}, {"error", error}});
    };
    try {
      const std::unique_ptr<Protocol> in = MakeReader(settings_.format, message);
      MessageHeader header;
      apache::thrift::protocol::TMessageType type{};
      in->readMessageBegin(header.name, type, header.sequence);
      handler(session, *in, reply);
    } catch (const net::ConnectionError&) {
      throw;
    } catch (const Error& error) {
      report(error.IsServersFault() ? log::Level::kError : log::Level::kDebug, error.what());
      return reply.Raise(method, error);
    } catch (const apache::thrift::protocol::TProtocolException& error) {
      report(log::Level::kDebug, error.what());
      reply.Reject(TApplicationException::PROTOCOL_ERROR,
                   fmt::format("The arguments of {} lack a required field", method.name));
      return "TApplicationException";
    } catch (const std::exception& error) {
      report(log::Level::kError, error.what());
      return reply.Raise(
          method, Error(ErrorKind::kUnavailable, fmt::format("Internal error: {}", error.what())));
    }
    log::Write(log::Level::kDebug, "call", {{"method", method.name}, {"user", session.user}});
    reply.Succeed();
    return {};
  }

  catalog::Service& service_;
  Settings settings_;
  Routes routes_ = AllRoutes();
  std::vector<std::unique_ptr<Metrics::Method>> series_;
  std::unique_ptr<Metrics::Method> unknown_;
};

Front::Front(catalog::Service& service, const Settings& settings, Metrics& metrics)
    : state_(std::make_unique<State>(service, settings, metrics)) {}

Front::~Front() = default;

void Front::ServeConnection(net::Socket& socket) const { state_->Serve(socket); }

}  // namespace skep::thrift
