// HTTP/1.1 over one connection.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "net/socket.h"

namespace skep::http {

struct Request {
  std::string method;                          // HEAD arrives as GET.
  std::string path;                            // Still percent-encoded.
  std::string query;                           // Still percent-encoded, without the `?`.
  std::map<std::string, std::string> headers;  // Names in lower case.
  std::string body;
  std::string peer;
  bool is_head = false;
};

struct Response {
  unsigned status = 200;
  std::string body;
  std::string content_type = "text/plain; charset=utf-8";
  std::map<std::string, std::string> headers;
};

// An exception from a handler gives status 500.
using Handler = std::function<Response(const Request&)>;

// Answers requests until the peer closes the connection, falls silent or breaks a limit.
void ServeConnection(net::Socket& socket, const Handler& handler);

}  // namespace skep::http
