#include "model/statistics_state.h"

#include <nlohmann/json.hpp>
#include <set>

namespace skep {
namespace {

constexpr const char* kStateKey = "COLUMN_STATS_ACCURATE";

struct StatisticsState {
  bool basic = false;
  std::set<std::string> columns;
};

// Hive 1 wrote a bare `true`. Anything unreadable counts as inaccurate.
StatisticsState ReadState(const Parameters& parameters) {
  StatisticsState state{.basic = IsTrue(parameters, kStateKey)};
  const auto json = nlohmann::json::parse(ValueOf(parameters, kStateKey), nullptr, false);
  if (!json.is_object()) return state;
  const auto is_true = [](const nlohmann::json& value) { return value == "true" || value == true; };
  state.basic = json.contains("BASIC_STATS") && is_true(json["BASIC_STATS"]);
  if (json.contains("COLUMN_STATS") && json["COLUMN_STATS"].is_object()) {
    for (const auto& [column, value] : json["COLUMN_STATS"].items()) {
      if (is_true(value)) state.columns.insert(column);
    }
  }
  return state;
}

void WriteState(const StatisticsState& state, Parameters& parameters) {
  auto json = nlohmann::json::object();
  if (state.basic) json["BASIC_STATS"] = "true";
  for (const std::string& column : state.columns) json["COLUMN_STATS"][column] = "true";
  parameters[kStateKey] = json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

void MarkBasicStatistics(Parameters& parameters, bool accurate) {
  if (!accurate) {
    parameters.erase(kStateKey);
    return;
  }
  StatisticsState state = ReadState(parameters);
  state.basic = true;
  WriteState(state, parameters);
}

void MarkColumnStatistics(Parameters& parameters, std::span<const std::string> columns,
                          bool accurate) {
  if (!accurate && !parameters.contains(kStateKey)) return;
  StatisticsState state = ReadState(parameters);
  for (const std::string& column : columns) {
    if (accurate) {
      state.columns.insert(Lower(column));
    } else {
      state.columns.erase(Lower(column));
    }
  }
  WriteState(state, parameters);
}

bool HasAccurateColumnStatistics(const Parameters& parameters, const std::string& column) {
  return ReadState(parameters).columns.contains(Lower(column));
}

}  // namespace skep
