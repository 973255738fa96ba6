#include "iceberg/commit/table_updates.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <unordered_set>

#include "iceberg/commit/definitions.h"
#include "iceberg/commit/editor.h"
#include "model/error.h"
#include "model/text.h"
#include "model/uuid.h"

namespace skep::iceberg {
namespace {

constexpr int32_t kDefaultFormatVersion = 2;
constexpr int64_t kDefaultMetadataLogSize = 100;

void CheckFormatVersionIsKnown(int32_t version) {
  if (version >= 1 && version <= kLatestFormatVersion) return;
  Fail(ErrorKind::kRefused, "Format version {} is not supported; versions 1 to {} are", version,
       kLatestFormatVersion);
}

// Writes out what old files leave to the reader.
void SpellOutDefaults(Json& document, const TableMetadata& table) {
  const auto lacks = [&](std::string_view field) {
    return !JsonView(document, "metadata").Find(field);
  };
  if (lacks("schemas")) {
    document["schemas"] = Json::array({document.at("schema")});
    document["schemas"][0]["schema-id"] = table.current_schema_id;
  }
  if (lacks("partition-specs")) {
    document["partition-specs"].push_back(ParseJson(PartitionSpecText(table.specs.at(0))));
  }
  if (lacks("sort-orders")) document["sort-orders"].push_back(ParseJson(SortOrderText({})));
  if (table.current_snapshot_id && !document["refs"].contains("main")) {
    document["refs"]["main"] = {{"snapshot-id", *table.current_snapshot_id}, {"type", "branch"}};
  }
  document["current-schema-id"] = table.current_schema_id;
  document["default-spec-id"] = table.default_spec_id;
  document["default-sort-order-id"] = table.default_sort_order_id;
  document["last-partition-id"] = table.last_partition_id;
}

void CheckStatisticsFile(JsonView file, bool has_blobs) {
  static_cast<void>(file["statistics-path"].String());
  static_cast<void>(file["file-size-in-bytes"].Long());
  if (!has_blobs) return;
  static_cast<void>(file["file-footer-size-in-bytes"].Long());
  for (const JsonView blob : file["blob-metadata"].Elements()) {
    static_cast<void>(blob["type"].String());
    static_cast<void>(blob["snapshot-id"].Long());
    static_cast<void>(blob["sequence-number"].Long());
    for (const JsonView id : blob["fields"].Elements()) static_cast<void>(id.Int());
  }
}

class TableEditor {
 public:
  // `base` describes `document` as it is now, and is empty for a new table.
  TableEditor(Json& document, const TableMetadata& base) : document_(document), base_(base) {
    for (const Snapshot& snapshot : base.snapshots) snapshot_ids_.insert(snapshot.id);
  }

  void Apply(std::span<const JsonView> updates) {
    for (const JsonView update : updates) ApplyOne(update);
    SweepRemovedSnapshots();
  }

  // Derives what follows from the updates. `base_location` is empty for a new table.
  void Finish(const std::string& base_location, int64_t now_ms) {
    if (layout_changed_) CheckLayout();
    if (!View().Find("table-uuid")) document_["table-uuid"] = RandomUuid();
    // Java refuses a file whose times run backwards, whoever's clock is at fault.
    const int64_t updated_ms = std::max({now_ms, base_.last_updated_ms, FinishSnapshots(now_ms)});
    document_["last-updated-ms"] = updated_ms;
    if (!base_location.empty()) LogMetadataFile(base_location);
    if (FormatVersion() == 1) {
      document_["schema"] = CurrentSchemaJson().json();
      document_["partition-spec"] = DefaultSpecJson()["fields"].json();
    } else {
      document_.erase("schema");
      document_.erase("partition-spec");
    }
  }

 private:
  void ApplyOne(JsonView update) {
    using Step = void (TableEditor::*)(JsonView);
    static const std::map<std::string_view, Step> kSteps = {
        {"upgrade-format-version", &TableEditor::UpgradeFormatVersion},
        {"add-schema", &TableEditor::AddSchema},
        {"set-current-schema", &TableEditor::SetCurrentSchema},
        {"remove-schemas", &TableEditor::RemoveSchemas},
        {"add-spec", &TableEditor::AddSpec},
        {"set-default-spec", &TableEditor::SetDefaultSpec},
        {"remove-partition-specs", &TableEditor::RemoveSpecs},
        {"add-sort-order", &TableEditor::AddSortOrder},
        {"set-default-sort-order", &TableEditor::SetDefaultSortOrder},
        {"add-snapshot", &TableEditor::AddSnapshot},
        {"remove-snapshots", &TableEditor::RemoveSnapshots},
        {"set-snapshot-ref", &TableEditor::SetRef},
        {"remove-snapshot-ref", &TableEditor::RemoveRef},
        {"set-statistics", &TableEditor::SetStatistics},
        {"remove-statistics", &TableEditor::RemoveStatistics},
        {"set-partition-statistics", &TableEditor::SetPartitionStatistics},
        {"remove-partition-statistics", &TableEditor::RemovePartitionStatistics},
        {"add-encryption-key", &TableEditor::AddEncryptionKey},
        {"remove-encryption-key", &TableEditor::RemoveEncryptionKey},
    };
    const auto step = kSteps.find(update["action"].String());
    if (step == kSteps.end()) {
      ApplyCommonUpdate(document_, "table-uuid", update);
    } else {
      (this->*step->second)(update);
    }
  }

  [[nodiscard]] JsonView View() const { return {document_, "metadata"}; }
  [[nodiscard]] int32_t FormatVersion() const { return View()["format-version"].Int(); }
  [[nodiscard]] JsonView CurrentSchemaJson() const {
    return schemas_.Get(View()["current-schema-id"].Int());
  }
  [[nodiscard]] JsonView DefaultSpecJson() const {
    return specs_.Get(View()["default-spec-id"].Int());
  }

  void RaiseCounter(const std::string& field, int64_t value) {
    document_[field] = std::max(View().FindLong(field).value_or(value), value);
  }

  void UpgradeFormatVersion(JsonView update) {
    const int32_t version = update["format-version"].Int();
    CheckFormatVersionIsKnown(version);
    if (version < FormatVersion()) {
      Fail(ErrorKind::kRefused, "Cannot downgrade v{} table to v{}", FormatVersion(), version);
    }
    document_["format-version"] = version;
    if (version >= 2) RaiseCounter("last-sequence-number", 0);
    if (version >= 3) RaiseCounter("next-row-id", 0);
  }

  void AddSchema(JsonView update) {
    const Schema schema = ParseSchema(update["schema"]);
    CheckSchema(schema, FormatVersion());
    AddSchemaTo(schemas_, update["schema"].json(), schema);
    RaiseCounter("last-column-id",
                 std::max(HighestFieldId(schema), update.FindInt("last-column-id").value_or(0)));
  }

  void Select(const NumberedList& list, const std::string& field, JsonView id) {
    document_[field] = list.Resolve(id.Int());
    layout_changed_ = true;
  }
  void SetCurrentSchema(JsonView update) {
    Select(schemas_, "current-schema-id", update["schema-id"]);
  }
  void SetDefaultSpec(JsonView update) { Select(specs_, "default-spec-id", update["spec-id"]); }
  void SetDefaultSortOrder(JsonView update) {
    Select(sort_orders_, "default-sort-order-id", update["sort-order-id"]);
  }

  void RemoveSchemas(JsonView update) {
    schemas_.Remove(update["schema-ids"], View().FindInt("current-schema-id"));
  }
  void RemoveSpecs(JsonView update) {
    specs_.Remove(update["spec-ids"], View().FindInt("default-spec-id"));
  }

  // From version 2 on, an id stands for one transform of one column in all specs.
  int64_t PartitionFieldIdFor(const PartitionField& field) {
    for (const JsonView spec : View().FindElements("partition-specs")) {
      for (const PartitionField& other : ParsePartitionSpec(spec).fields) {
        if (other.source_id == field.source_id && other.transform == field.transform) {
          return other.field_id;
        }
      }
    }
    return View()["last-partition-id"].Long() + 1;
  }

  void AddSpec(JsonView update) {
    const std::vector<JsonView> fields = update["spec"]["fields"].Elements();
    const PartitionSpec given = ParsePartitionSpec(update["spec"]);
    Json json = update["spec"].json();
    for (size_t i = 0; i < fields.size(); ++i) {
      int64_t id = given.fields[i].field_id;
      if (FormatVersion() == 1 && id != kFirstPartitionFieldId + static_cast<int64_t>(i)) {
        Fail(ErrorKind::kRefused, "Format version 1 needs partition field ids in sequence");
      }
      if (FormatVersion() > 1 && !fields[i].Find("field-id")) {
        id = PartitionFieldIdFor(given.fields[i]);
      }
      json["fields"][i]["field-id"] = id;
      RaiseCounter("last-partition-id", id);
    }
    const PartitionSpec spec = ParsePartitionSpec({json, "spec"});
    CheckPartitionSpec(spec, ParseSchema(CurrentSchemaJson()));
    specs_.Add(json, 0,
               [&](JsonView other) { return ParsePartitionSpec(other).fields == spec.fields; });
  }

  void AddSortOrder(JsonView update) {
    const SortOrder order = ParseSortOrder(update["sort-order"]);
    CheckSortOrder(order, ParseSchema(CurrentSchemaJson()));
    const auto is_same = [&](JsonView other) {
      return ParseSortOrder(other).fields == order.fields;
    };
    // The id 0 is reserved for the unsorted order.
    if (order.fields.empty() && std::ranges::none_of(View().FindElements("sort-orders"), is_same)) {
      document_["sort-orders"].push_back(ParseJson(SortOrderText({})));
    }
    sort_orders_.Add(update["sort-order"].json(), 1, is_same);
  }

  void CheckLayout() const {
    const Schema schema = ParseSchema(CurrentSchemaJson());
    CheckPartitionSpec(ParsePartitionSpec(DefaultSpecJson()), schema);
    CheckSortOrder(ParseSortOrder(sort_orders_.Get(View()["default-sort-order-id"].Int())), schema);
  }

  void AssignRowIds(const Snapshot& snapshot) {
    const int64_t next = View()["next-row-id"].Long();
    if (snapshot.first_row_id && *snapshot.first_row_id < next) {
      Fail(ErrorKind::kConflict, "Cannot add a snapshot whose first-row-id {} is behind {}",
           *snapshot.first_row_id, next);
    }
    int64_t end = 0;
    if (!snapshot.first_row_id || snapshot.added_rows.value_or(-1) < 0 ||
        __builtin_add_overflow(*snapshot.first_row_id, *snapshot.added_rows, &end)) {
      Fail(ErrorKind::kRefused, "A version 3 snapshot needs a valid first-row-id and added-rows");
    }
    document_["next-row-id"] = end;
  }

  void AddSnapshot(JsonView update) {
    const Snapshot snapshot = ParseSnapshot(update["snapshot"]);
    if (!snapshot_ids_.insert(snapshot.id).second) {
      Fail(ErrorKind::kRefused, "Snapshot already exists for id: {}", snapshot.id);
    }
    if (FormatVersion() >= 2) {
      if (snapshot.manifest_list.empty() || snapshot.operation.empty()) {
        Fail(ErrorKind::kRefused, "A snapshot needs a manifest-list, and an operation in summary");
      }
      // One without a parent replaces the table, whatever was committed meanwhile.
      if (const int64_t last = View()["last-sequence-number"].Long();
          snapshot.sequence_number <= last && snapshot.parent_id) {
        Fail(ErrorKind::kConflict, "Cannot add a snapshot with sequence number {} after {}",
             snapshot.sequence_number, last);
      }
      RaiseCounter("last-sequence-number", snapshot.sequence_number);
    }
    if (FormatVersion() >= 3) AssignRowIds(snapshot);
    document_["snapshots"].push_back(update["snapshot"].json());
    added_times_[snapshot.id] = snapshot.timestamp_ms;
  }

  void RemoveSnapshots(JsonView update) {
    for (const JsonView id : update["snapshot-ids"].Elements()) {
      if (snapshot_ids_.erase(id.Long()) > 0) removed_ids_.insert(id.Long());
    }
  }

  // Java sends one update for each expired snapshot, so they are all taken out in one pass.
  void SweepRemovedSnapshots() {
    if (removed_ids_.empty()) return;
    const auto is_removed = [&](JsonView item) {
      return removed_ids_.contains(item["snapshot-id"].Long());
    };
    if (std::ranges::any_of(removed_ids_, [&](int64_t id) { return snapshot_ids_.contains(id); })) {
      Fail(ErrorKind::kRefused, "A commit cannot add a snapshot that it has removed");
    }
    for (const char* field : {"snapshots", "statistics", "partition-statistics"}) {
      RemoveItemsIf(document_, field, is_removed);
    }
    TrimLogThrough(document_, "snapshot-log", is_removed);
    if (!View().Find("refs")) return;
    std::erase_if(document_["refs"].get_ref<Json::object_t&>(),
                  [&](const auto& ref) { return is_removed({ref.second, ref.first}); });
  }

  void SetRef(JsonView update) {
    const std::string& name = update["ref-name"].String();
    const SnapshotRef ref = ParseSnapshotRef(update);
    if (!snapshot_ids_.contains(ref.snapshot_id)) {
      Fail(ErrorKind::kRefused, "Cannot set {} to unknown snapshot: {}", Excerpt(name),
           ref.snapshot_id);
    }
    if (!ref.is_branch &&
        (name == kMainBranch || ref.min_snapshots_to_keep || ref.max_snapshot_age_ms)) {
      Fail(ErrorKind::kRefused, "Only a branch can be main, or keep snapshots");
    }
    Json json = {{"snapshot-id", ref.snapshot_id}, {"type", ref.is_branch ? "branch" : "tag"}};
    for (const char* field : {"min-snapshots-to-keep", "max-snapshot-age-ms", "max-ref-age-ms"}) {
      const std::optional<int64_t> limit = update.FindLong(field);
      if (limit && *limit <= 0) Fail(ErrorKind::kRefused, "{} must be positive", field);
      if (limit) json[field] = *limit;
    }
    document_["refs"][name] = std::move(json);
  }

  void RemoveRef(JsonView update) {
    if (View().Find("refs")) document_["refs"].erase(update["ref-name"].String());
  }

  void RemoveFileOfSnapshot(const std::string& field, JsonView owner) {
    const int64_t id = owner["snapshot-id"].Long();
    RemoveItemsIf(document_, field,
                  [&](JsonView file) { return file["snapshot-id"].Long() == id; });
  }
  void SetFileOfSnapshot(const std::string& field, JsonView update) {
    CheckStatisticsFile(update[field], field == "statistics");
    RemoveFileOfSnapshot(field, update[field]);
    document_[field].push_back(update[field].json());
  }
  void SetStatistics(JsonView update) { SetFileOfSnapshot("statistics", update); }
  void RemoveStatistics(JsonView update) { RemoveFileOfSnapshot("statistics", update); }
  void SetPartitionStatistics(JsonView update) {
    SetFileOfSnapshot("partition-statistics", update);
  }
  void RemovePartitionStatistics(JsonView update) {
    RemoveFileOfSnapshot("partition-statistics", update);
  }

  void AddEncryptionKey(JsonView update) {
    const JsonView key = update["encryption-key"];
    const std::string& id = key["key-id"].String();
    static_cast<void>(key["encrypted-key-metadata"].String());
    if (std::ranges::none_of(View().FindElements("encryption-keys"),
                             [&](JsonView other) { return other["key-id"].String() == id; })) {
      document_["encryption-keys"].push_back(key.json());
    }
  }

  void RemoveEncryptionKey(JsonView update) {
    const std::string& id = update["key-id"].String();
    RemoveItemsIf(document_, "encryption-keys",
                  [&](JsonView key) { return key["key-id"].String() == id; });
  }

  // Makes the current snapshot and its log follow `main`. Returns the log's latest time.
  int64_t FinishSnapshots(int64_t now_ms) {
    const std::vector<JsonView> log = View().FindElements("snapshot-log");
    const int64_t logged_ms = log.empty() ? 0 : log.back()["timestamp-ms"].Long();
    const std::optional<JsonView> refs = View().Find("refs");
    const std::optional<JsonView> main = refs ? refs->Find(kMainBranch) : std::nullopt;
    if (!main) {
      document_["current-snapshot-id"] = FormatVersion() < 3 ? Json(-1) : Json(nullptr);
      return logged_ms;
    }
    const int64_t id = (*main)["snapshot-id"].Long();
    document_["current-snapshot-id"] = id;
    if (!log.empty() && log.back()["snapshot-id"].Long() == id) return logged_ms;
    const auto added = added_times_.find(id);
    const int64_t time = std::max(logged_ms, added == added_times_.end() ? now_ms : added->second);
    document_["snapshot-log"].push_back({{"timestamp-ms", time}, {"snapshot-id", id}});
    return time;
  }

  void LogMetadataFile(const std::string& location) {
    const Properties properties = View().FindProperties("properties");
    const auto setting = properties.find("write.metadata.previous-versions-max");
    const auto wanted = setting == properties.end() ? std::nullopt : ParseInteger(setting->second);
    const int64_t size = std::max<int64_t>(1, wanted.value_or(kDefaultMetadataLogSize));
    Json& log = document_["metadata-log"];
    log.push_back({{"timestamp-ms", base_.last_updated_ms}, {"metadata-file", location}});
    if (std::ssize(log) > size) log.erase(log.begin(), log.end() - size);
  }

  Json& document_;
  const TableMetadata& base_;
  NumberedList schemas_{document_, "schemas", "schema-id"};
  NumberedList specs_{document_, "partition-specs", "spec-id"};
  NumberedList sort_orders_{document_, "sort-orders", "order-id"};
  std::unordered_set<int64_t> snapshot_ids_;
  std::unordered_set<int64_t> removed_ids_;
  std::unordered_map<int64_t, int64_t> added_times_;
  bool layout_changed_ = false;
};

}  // namespace

std::shared_ptr<const Json> UpdateTableMetadata(const Json& base, const TableMetadata& table,
                                                const std::string& base_location,
                                                std::span<const JsonView> updates, int64_t now_ms) {
  if (updates.empty()) return nullptr;
  auto document = std::make_shared<Json>(base);
  SpellOutDefaults(*document, table);
  TableEditor editor(*document, table);
  editor.Apply(updates);
  if (*document == base) return nullptr;
  editor.Finish(base_location, now_ms);
  return document;
}

std::shared_ptr<const Json> BuildTableMetadata(std::span<const JsonView> updates,
                                               const std::string& default_location,
                                               int64_t now_ms) {
  auto document = std::make_shared<Json>(ParseJson(R"({
      "last-partition-id": 999, "properties": {}, "refs": {}, "snapshots": [], "statistics": [],
      "partition-statistics": [], "snapshot-log": [], "metadata-log": []})"));
  const auto upgrade = std::ranges::find_if(updates, [](JsonView update) {
    return update["action"].String() == "upgrade-format-version";
  });
  const int32_t version =
      upgrade == updates.end() ? kDefaultFormatVersion : (*upgrade)["format-version"].Int();
  CheckFormatVersionIsKnown(version);
  (*document)["format-version"] = version;
  (*document)["location"] = default_location;
  if (version >= 2) (*document)["last-sequence-number"] = 0;
  if (version >= 3) (*document)["next-row-id"] = 0;
  const TableMetadata nothing;
  TableEditor editor(*document, nothing);
  editor.Apply(updates);
  if (!document->contains("partition-specs")) {
    (*document)["partition-specs"].push_back(ParseJson(PartitionSpecText({})));
    (*document)["default-spec-id"] = 0;
  }
  if (!document->contains("sort-orders")) {
    (*document)["sort-orders"].push_back(ParseJson(SortOrderText({})));
    (*document)["default-sort-order-id"] = 0;
  }
  editor.Finish({}, now_ms);
  return document;
}

std::string KeepReferencedSnapshots(const Json& metadata) {
  const JsonView view(metadata, "metadata");
  std::unordered_set<int64_t> ids = {view.FindLong("current-snapshot-id").value_or(-1)};
  if (const auto refs = view.Find("refs")) {
    for (const JsonView ref : refs->Members()) ids.insert(ref["snapshot-id"].Long());
  }
  Json trimmed = {{"snapshots", Json::array()}};
  for (const JsonView snapshot : view.FindElements("snapshots")) {
    if (ids.contains(snapshot["snapshot-id"].Long())) {
      trimmed["snapshots"].push_back(snapshot.json());
    }
  }
  for (const JsonView member : view.Members()) {
    if (member.name() != "snapshots") trimmed[std::string(member.name())] = member.json();
  }
  return trimmed.dump();
}

}  // namespace skep::iceberg
