#include "iceberg/avro/decoder.h"

#include <bit>
#include <cstring>
#include <utility>

#include "model/error.h"

namespace skep::iceberg::avro {
namespace {

[[noreturn]] void FailCutShort() {
  Fail(ErrorKind::kRefused, "The Avro data is damaged or cut short");
}

template <typename Number>
Number CopyNumber(std::string_view bytes) {
  static_assert(std::endian::native == std::endian::little);
  Number number;
  bytes.copy(reinterpret_cast<char*>(&number), sizeof(number));
  return number;
}

}  // namespace

void Decoder::Expect(const Node& node, Kind kind) {
  if (node.kind == kind) return;
  Fail(ErrorKind::kRefused, "An Avro value has the type {} where {} belongs", KindName(node.kind),
       KindName(kind));
}

void Decoder::CheckItemCount(size_t count) {
  if (count > kMaxItems) Fail(ErrorKind::kRefused, "An Avro array has over {} items", kMaxItems);
}

std::string_view Decoder::Take(size_t count) {
  if (count > remaining()) FailCutShort();
  return {std::exchange(next_, next_ + count), count};
}

int64_t Decoder::TakeVarint() {
  uint64_t zigzag = 0;
  for (int shift = 0; shift < 64 && next_ != end_; shift += 7) {
    const uint64_t byte = static_cast<uint8_t>(*next_++);
    zigzag |= (byte & 0x7F) << shift;
    if (byte < 0x80) return static_cast<int64_t>((zigzag >> 1) ^ -(zigzag & 1));
  }
  FailCutShort();
}

size_t Decoder::TakeBlockCount() {
  const int64_t count = TakeVarint();
  if (count < 0) TakeVarint();  // The block's size in bytes.
  const auto magnitude = count < 0 ? -static_cast<size_t>(count) : static_cast<size_t>(count);
  if (magnitude > remaining()) FailCutShort();
  return magnitude;
}

const Node& Decoder::Resolve(const Node& node) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): nodes belong to the schema.
  if (node.kind != Kind::kUnion) return node;
  const auto branch = static_cast<size_t>(TakeVarint());
  if (branch >= node.children.size()) FailCutShort();
  return *node.children[branch].type;
}

int64_t Decoder::Long(const Node& node) {
  if (node.kind == Kind::kBoolean) return Take(1).front() == 0 ? 0 : 1;
  if (node.kind != Kind::kInt) Expect(node, Kind::kLong);
  return TakeVarint();
}

int32_t Decoder::Int(const Node& node) {
  const int64_t value = Long(node);
  if (!std::in_range<int32_t>(value))
    Fail(ErrorKind::kRefused, "{} is too large for an int", value);
  return static_cast<int32_t>(value);
}

double Decoder::Double(const Node& node) {
  if (node.kind == Kind::kFloat) return CopyNumber<float>(Take(sizeof(float)));
  Expect(node, Kind::kDouble);
  return CopyNumber<double>(Take(sizeof(double)));
}

std::string_view Decoder::Bytes(const Node& node) {
  if (node.kind == Kind::kFixed) return Take(node.size);
  if (node.kind != Kind::kString) Expect(node, Kind::kBytes);
  return TakeSized();
}

void Decoder::SkipItems(const Node& node) {
  const Node& item = *node.children.front().type;
  while (size_t count = TakeBlockCount()) {
    if (node.kind == Kind::kArray && item.takes_no_bytes) continue;
    for (; count > 0; --count) {
      if (node.kind == Kind::kMap) TakeSized();
      Skip(item);
    }
  }
}

void Decoder::Skip(const Node& node) {
  if (node.takes_no_bytes) return;
  switch (node.kind) {
    case Kind::kInt:
    case Kind::kLong:
    case Kind::kEnum:
      TakeVarint();
      return;
    case Kind::kBoolean:
      Take(1);
      return;
    case Kind::kFloat:
    case Kind::kDouble:
      Double(node);
      return;
    case Kind::kRecord:
      for (const Node::Child& field : node.children) Skip(*field.type);
      return;
    case Kind::kArray:
    case Kind::kMap:
      SkipItems(node);
      return;
    case Kind::kUnion:
      Skip(Resolve(node));
      return;
    default:
      Bytes(node);
  }
}

}  // namespace skep::iceberg::avro
