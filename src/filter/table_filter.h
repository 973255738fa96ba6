#pragma once

#include "filter/predicate.h"

namespace skep::filter {

// A filter over the fields and parameters of tables, as get_table_names_by_filter takes it.
class TableFilter {
 public:
  // The slots of a row. One for each of parameter_keys() follows them.
  enum Field : size_t { kName, kType, kOwner, kLastAccess, kFirstParameter };

  explicit TableFilter(const Expression& expression);

  [[nodiscard]] const std::vector<std::string>& parameter_keys() const { return parameter_keys_; }
  [[nodiscard]] bool Matches(std::span<const std::optional<std::string>> row) const;

 private:
  Slot Resolve(const std::string& key);

  std::vector<std::string> parameter_keys_;
  Predicate predicate_;
};

}  // namespace skep::filter
