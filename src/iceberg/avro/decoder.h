#pragma once

#include <cstdint>
#include <string_view>

#include "iceberg/avro/schema.h"

namespace skep::iceberg::avro {

// The most items in an array that is read and not skipped.
inline constexpr size_t kMaxItems = 100'000;

// Reads Avro's binary encoding from bytes that must outlive it. Every method fails with kRefused
// if the bytes end early, or if the node is not of the kind that it reads.
class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : next_(bytes.data()), end_(next_ + bytes.size()) {}

  [[nodiscard]] size_t remaining() const { return end_ - next_; }

  std::string_view Take(size_t count);
  int64_t TakeVarint();
  // A length, then that many bytes.
  std::string_view TakeSized() { return Take(static_cast<size_t>(TakeVarint())); }
  // The number of items in the next block of an array or a map; 0 after the last.
  size_t TakeBlockCount();

  // The branch that a union's value takes, or else `node` itself.
  const Node& Resolve(const Node& node);

  // Each of these takes a resolved node.
  int64_t Long(const Node& node);  // Also an int or a boolean.
  int32_t Int(const Node& node);
  double Double(const Node& node);           // Also a float.
  std::string_view Bytes(const Node& node);  // Also a string or a fixed.
  void Skip(const Node& node);

  // Calls `read` with each field that is not null, and its resolved type.
  template <typename Read>
  void Record(const Node& node, const Read& read) {
    Expect(node, Kind::kRecord);
    for (const Node::Child& field : node.children) {
      const Node& type = Resolve(*field.type);
      if (type.kind != Kind::kNull) read(field, type);
    }
  }

  // Calls `read` with the resolved type of each item.
  template <typename Read>
  void Array(const Node& node, const Read& read) {
    Expect(node, Kind::kArray);
    size_t total = 0;
    while (size_t count = TakeBlockCount()) {
      CheckItemCount(total += count);
      for (; count > 0; --count) read(Resolve(*node.children.front().type));
    }
  }

 private:
  static void Expect(const Node& node, Kind kind);
  static void CheckItemCount(size_t count);
  void SkipItems(const Node& node);

  const char* next_;
  const char* end_;
};

}  // namespace skep::iceberg::avro
