#include "thrift/calls/partition_queries.h"

namespace skep::thrift {

Streamed StreamList(const Session& session, catalog::PartitionQuery query) {
  return [&session, query = std::move(query)](Reply& reply) {
    Protocol& out = reply.protocol();
    catalog::StreamPartitions(
        session, query,
        [&](size_t count) { out.writeListBegin(TType::T_STRUCT, static_cast<uint32_t>(count)); },
        [&](const Partition& partition) {
          partition.write(&out);
          reply.SendIfLarge();
        });
    out.writeListEnd();
  };
}

Streamed StreamResponse(const Session& session, catalog::PartitionQuery query,
                        std::optional<bool> has_unknown) {
  return [list = StreamList(session, std::move(query)), has_unknown](Reply& reply) {
    Protocol& out = reply.protocol();
    out.writeStructBegin("");
    out.writeFieldBegin("", TType::T_LIST, 1);
    list(reply);
    if (has_unknown) {
      out.writeFieldBegin("", TType::T_BOOL, 2);
      out.writeBool(*has_unknown);
    }
    out.writeFieldStop();
    out.writeStructEnd();
  };
}

}  // namespace skep::thrift
