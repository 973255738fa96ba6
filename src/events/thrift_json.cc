#include "events/thrift_json.h"

#include <thrift/protocol/TJSONProtocol.h>
#include <thrift/transport/TBufferTransports.h>

namespace skep::events {

std::string ToThriftJson(const apache::thrift::TBase& object) {
  const auto buffer = std::make_shared<apache::thrift::transport::TMemoryBuffer>(4096);
  apache::thrift::protocol::TJSONProtocol protocol(buffer);
  object.write(&protocol);
  return buffer->getBufferAsString();
}

}  // namespace skep::events
