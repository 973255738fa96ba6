// Bridges std::optional and the optional fields of generated Thrift structs, whose presence flags
// are bit fields that only a macro can name.
#pragma once

#include <optional>
#include <type_traits>
#include <utility>

// The value of `object.field`, or nothing if it is null.
#define OPTIONAL_FIELD(object, field) \
  ((object).__isset.field ? std::optional((object).field) : std::nullopt)

// Sets `object.field` to `value`, which may be a std::optional: nothing makes the field null.
#define ASSIGN_FIELD(object, field, value) \
  ((object).__isset.field = ::skep::AssignOptional((object).field, value))

namespace skep {

template <typename T>
inline constexpr bool kIsOptional = false;
template <typename T>
inline constexpr bool kIsOptional<std::optional<T>> = true;

// Returns whether there was a value.
template <typename Target, typename Value>
bool AssignOptional(Target& target, Value&& value) {
  if constexpr (kIsOptional<std::remove_cvref_t<Value>>) {
    target = value ? static_cast<Target>(*std::forward<Value>(value)) : Target();
    return value.has_value();  // NOLINT(bugprone-use-after-move): moving keeps it engaged.
  } else {
    target = static_cast<Target>(std::forward<Value>(value));
    return true;
  }
}

}  // namespace skep
