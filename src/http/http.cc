#include "http/http.h"

// Boost 1.74's Asio forgets to include this.
#include <utility>

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <optional>
#include <sstream>

#include "model/text.h"
#include "observe/log.h"

namespace skep::http {
namespace {

namespace beast = boost::beast;
using Parser = beast::http::request_parser<beast::http::string_body>;

constexpr uint32_t kMaxHeaderBytes = 64 << 10;
constexpr uint64_t kMaxBodyBytes = 16 << 20;
constexpr size_t kReadSize = 16 << 10;
constexpr std::chrono::seconds kTimeout(60);

// Returns `end_of_stream` if the peer closed the connection.
beast::error_code ReadRequest(net::Socket& socket, beast::flat_buffer& buffer, Parser& parser) {
  parser.header_limit(kMaxHeaderBytes);
  parser.body_limit(kMaxBodyBytes);
  bool starved = buffer.size() == 0;
  bool has_invited_body = false;
  while (!parser.is_done()) {
    if (starved) {
      if (parser.is_header_done() && !std::exchange(has_invited_body, true) &&
          beast::iequals(parser.get()[beast::http::field::expect], "100-continue")) {
        socket.Write("HTTP/1.1 100 Continue\r\n\r\n");
      }
      const size_t count =
          socket.Read({static_cast<char*>(buffer.prepare(kReadSize).data()), kReadSize});
      if (count == 0) return beast::http::error::end_of_stream;
      buffer.commit(count);
    }
    beast::error_code error;
    buffer.consume(parser.put(buffer.data(), error));
    if (error && error != beast::http::error::need_more) return error;
    starved = error || buffer.size() == 0;
  }
  return {};
}

Request ToRequest(Parser::value_type& message, const std::string& peer) {
  const std::string target(message.target());
  const size_t mark = target.find('?');
  Request request{.method = std::string(message.method_string()),
                  .path = target.substr(0, mark),
                  .query = mark == target.npos ? "" : target.substr(mark + 1),
                  .body = std::move(message.body()),
                  .peer = peer,
                  .is_head = message.method() == beast::http::verb::head};
  if (request.is_head) request.method = "GET";
  for (const auto& field : message) {
    request.headers[Lower(std::string(field.name_string()))] = std::string(field.value());
  }
  return request;
}

void WriteResponse(net::Socket& socket, const Response& response, bool keep_alive, bool head) {
  beast::http::response<beast::http::string_body> message;
  message.result(response.status);
  message.keep_alive(keep_alive);
  if (response.status != 204 && response.status != 304) {
    message.set(beast::http::field::content_type, response.content_type);
    message.set("X-Content-Type-Options", "nosniff");
    message.content_length(response.body.size());
  }
  for (const auto& [name, value] : response.headers) message.set(name, value);
  std::ostringstream header;
  header << message.base();
  socket.Write(head ? header.str() : header.str() + response.body);
}

Response Answer(const Handler& handler, const Request& request) {
  try {
    return handler(request);
  } catch (const std::exception& error) {
    log::Write(log::Level::kError, "request failed",
               {{"path", Excerpt(request.path)}, {"error", error.what()}});
    return {.status = 500, .body = "Internal error\n"};
  }
}

unsigned StatusFor(const beast::error_code& error) {
  if (error == beast::http::error::body_limit) return 413;
  return error == beast::http::error::header_limit ? 431 : 400;
}

}  // namespace

void ServeConnection(net::Socket& socket, const Handler& handler) {
  socket.SetTimeouts(kTimeout, kTimeout);
  beast::flat_buffer buffer;
  while (true) {
    Parser parser;
    if (const beast::error_code error = ReadRequest(socket, buffer, parser)) {
      if (error == beast::http::error::end_of_stream) return;
      WriteResponse(socket, {.status = StatusFor(error), .body = error.message() + "\n"}, false,
                    false);
      return;
    }
    auto& message = parser.get();
    WriteResponse(socket, Answer(handler, ToRequest(message, socket.peer())), message.keep_alive(),
                  message.method() == beast::http::verb::head);
    if (!message.keep_alive()) return;
  }
}

}  // namespace skep::http
