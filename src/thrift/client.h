#pragma once

#include <idl/methods.h>

#include <functional>
#include <type_traits>

#include "net/socket.h"
#include "thrift/codec.h"
#include "thrift/message_reader.h"

namespace skep::thrift {

// One connection to a metastore, Skep or Java. Not thread-safe.
//
// What the server raises is thrown as an Error of the nearest kind. A connection that cannot be
// made gives kUnavailable, and one that breaks during a call gives kOutcomeUnknown.
class Client {
 public:
  // `uri` is `thrift://HOST:PORT`. The scheme and the port may be left out.
  explicit Client(std::string_view uri, WireFormat format = {});
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  // For example, `client.Call(idl::get_database, "default")`. A null result arrives empty.
  template <typename Result, typename... Arguments>
  Result Call(idl::Signature<Result(Arguments...)> signature,
              const std::type_identity_t<Arguments>&... arguments) {
    const idl::Method& method = idl::Methods()[signature.index];
    const auto write = [&]([[maybe_unused]] Protocol& out) {
      [[maybe_unused]] auto field = method.arguments.fields.begin();
      ((out.writeFieldBegin("", field->shape->wire, field->id), Encode(out, arguments), ++field),
       ...);
    };
    if constexpr (std::is_void_v<Result>) {
      Exchange(method, write, {});
    } else {
      Result result{};
      Exchange(method, write, [&](Protocol& in) { Decode(in, result); });
      return result;
    }
  }

 private:
  using Step = std::function<void(Protocol&)>;

  void Exchange(const idl::Method& method, const Step& write_arguments, const Step& read_result);
  void Send(const idl::Method& method, const Step& write_arguments);
  void Receive(const idl::Method& method, const Step& read_result);

  std::string uri_;
  WireFormat format_;
  net::Socket socket_;
  MessageReader reader_;
  int32_t sequence_ = 0;
};

}  // namespace skep::thrift
