#include "catalog/iceberg/commits.h"

#include <algorithm>
#include <set>

#include "catalog/iceberg/publish.h"
#include "catalog/iceberg/purge.h"
#include "catalog/iceberg/reads.h"
#include "catalog/locations.h"
#include "iceberg/commit/creation.h"
#include "iceberg/commit/requirements.h"
#include "iceberg/commit/table_updates.h"
#include "model/table_kind.h"
#include "observe/log.h"
#include "store/rows.h"

namespace skep::catalog {
namespace {

int64_t CommitTimeMs() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
}

// What a name offers to a new table or view.
struct Vacancy {
  std::string default_location;
  std::optional<Table> occupant;
};

Vacancy FindVacancy(const Session& session, const IcebergName& name) {
  CheckReachableName(name.object.name, Lower(NounFor(name.kind)));
  return Read(session, [&](store::Transaction& txn) {
    // Before the name becomes that of a directory.
    store::CheckFits(txn.schema().Column("TBLS", "TBL_NAME"), name.object.name);
    const Database database = RequireNamespace(txn, name.object.database).database;
    Table external;
    external.tableName = name.object.name;
    external.parameters["EXTERNAL"] = "TRUE";
    Vacancy vacancy{DefaultTableLocation(database, external).ToString()};
    if (auto stored = store::FindTable(txn, name.object)) vacancy.occupant = stored->table;
    return vacancy;
  });
}

[[noreturn]] void FailNameTaken(const IcebergName& name, const Table& occupant) {
  const IcebergKind kind = IsView(occupant) ? IcebergKind::kView : IcebergKind::kTable;
  Fail(ErrorKind::kAlreadyExists, "{} {}already exists: {}", NounFor(kind),
       kind == name.kind ? "" : "with same name ", name.spelling);
}

// Returns the default location.
std::string RequireVacancy(const Session& session, const IcebergName& name) {
  const Vacancy vacancy = FindVacancy(session, name);
  if (vacancy.occupant) FailNameTaken(name, *vacancy.occupant);
  return vacancy.default_location;
}

RowContent DescribeMetadata(IcebergKind kind, const iceberg::Json& metadata,
                            const iceberg::Properties& before) {
  return kind == IcebergKind::kView ? DescribeView(iceberg::ParseCurrentView(metadata), before)
                                    : DescribeTable(iceberg::ParseTableMetadata(metadata), before);
}

MetadataFile UnwrittenFile(std::string location, std::shared_ptr<const iceberg::Json> metadata) {
  std::string text = iceberg::JsonView(*metadata, "metadata").Dump();
  return {std::move(location), std::move(text), std::move(metadata)};
}

Draft DraftNewFile(const IcebergName& name, const std::string& base_location,
                   std::shared_ptr<const iceberg::Json> metadata, RowContent row) {
  std::string location = NextMetadataLocation(row.location, row.properties, base_location);
  return {.name = name,
          .base_location = base_location,
          .file = UnwrittenFile(std::move(location), std::move(metadata)),
          .row = std::move(row),
          .file_is_new = true};
}

Draft DraftFirstFile(const IcebergName& name,
                     const std::shared_ptr<const iceberg::Json>& metadata) {
  return DraftNewFile(name, {}, metadata, DescribeMetadata(name.kind, *metadata, {}));
}

Draft DraftNoChange(const IcebergName& name, MetadataFile base) {
  return {.name = name, .base_location = base.location, .file = std::move(base)};
}

Draft DraftStagedTable(const Session& session, const IcebergCommit& commit) {
  const Vacancy vacancy = FindVacancy(session, commit.name);
  if (!vacancy.occupant) {
    return DraftFirstFile(
        commit.name,
        iceberg::BuildTableMetadata(commit.updates, vacancy.default_location, CommitTimeMs()));
  }
  if (IsView(*vacancy.occupant)) FailNameTaken(commit.name, *vacancy.occupant);
  Fail(ErrorKind::kConflict, "Requirement failed: table already exists");
}

Draft DraftViewCommit(const Session& session, const IcebergCommit& commit) {
  MetadataFile base = LoadIcebergMetadata(session, commit.name);
  iceberg::CurrentView view;
  ReadingTableFiles([&] {
    iceberg::BlamingFile(base.location, [&] { view = iceberg::ParseCurrentView(*base.json); });
  });
  iceberg::CheckViewRequirements(view.uuid, commit.requirements);
  const auto next = iceberg::UpdateViewMetadata(base.json.get(), commit.updates, CommitTimeMs());
  if (!next) return DraftNoChange(commit.name, std::move(base));
  return DraftNewFile(commit.name, base.location, next,
                      DescribeMetadata(IcebergKind::kView, *next, view.properties));
}

Draft DraftTableCommit(const Session& session, const IcebergCommit& commit) {
  if (iceberg::RequiresNewTable(commit.requirements)) return DraftStagedTable(session, commit);
  MetadataFile base = LoadIcebergMetadata(session, commit.name);
  const iceberg::TableMetadata before = ParseTableFile(base);
  iceberg::CheckTableRequirements(before, commit.requirements);
  const auto next = iceberg::UpdateTableMetadata(*base.json, before, base.location, commit.updates,
                                                 CommitTimeMs());
  if (!next) return DraftNoChange(commit.name, std::move(base));
  const iceberg::TableMetadata after = iceberg::ParseTableMetadata(*next);
  Draft draft =
      DraftNewFile(commit.name, base.location, next, DescribeTable(after, before.properties));
  draft.expired_files = ExpiredMetadataFiles(session, before, after);
  return draft;
}

// A client that is told of a conflict deletes its snapshot's files. So one that lost our answer and
// asks again, with no key, must hear of its success.
std::optional<MetadataFile> FindEarlierSuccess(const Session& session,
                                               std::span<const IcebergCommit> commits) {
  std::optional<MetadataFile> file;
  for (const IcebergCommit& commit : commits) {
    if (std::ranges::none_of(commit.updates, [](iceberg::JsonView update) {
          return update["action"].String() == "add-snapshot";
        })) {
      continue;
    }
    try {
      file = LoadIcebergMetadata(session, commit.name);
    } catch (const IcebergError&) {
      return std::nullopt;
    }
    if (!iceberg::HasSnapshotsOf(ParseTableFile(*file), commit.updates)) return std::nullopt;
  }
  return file;
}

}  // namespace

MetadataFile CreateIcebergObject(const Submission& submission, const IcebergName& name,
                                 iceberg::JsonView request) {
  const auto build =
      name.kind == IcebergKind::kView ? iceberg::NewViewMetadata : iceberg::NewTableMetadata;
  return Publish(submission, [&] {
    const std::string location = RequireVacancy(submission.session, name);
    return std::vector{DraftFirstFile(name, build(request, location, CommitTimeMs()))};
  });
}

MetadataFile StageIcebergTable(const Session& session, const IcebergName& name,
                               iceberg::JsonView request) {
  return UnwrittenFile(
      {}, iceberg::NewTableMetadata(request, RequireVacancy(session, name), CommitTimeMs()));
}

MetadataFile RegisterIcebergObject(const Submission& submission, const IcebergName& name,
                                   const std::string& metadata_location, bool overwrite) {
  const Session& session = submission.session;
  return Publish(submission, [&] {
    Draft draft{.name = name};
    if (const auto occupant = FindVacancy(session, name).occupant) {
      draft.base_location = ValueOf(occupant->parameters, kMetadataLocation);
      if (!overwrite || !IsOfKind(*occupant, name.kind) || draft.base_location.empty()) {
        FailNameTaken(name, *occupant);
      }
    }
    iceberg::Properties before;
    try {
      if (!draft.base_location.empty()) {
        const MetadataFile old = ReadMetadataFile(session, draft.base_location);
        before = iceberg::JsonView(*old.json, "metadata").FindProperties("properties");
      }
    } catch (const IcebergError& error) {
      log::Info("replacing unreadable metadata", {{"error", error.what()}});
    }
    draft.file = ReadMetadataFile(session, metadata_location);
    iceberg::BlamingFile(metadata_location, [&] {
      draft.row = DescribeMetadata(name.kind, *draft.file.json, before);
    });
    return std::vector{std::move(draft)};
  });
}

MetadataFile CommitIcebergObjects(const Submission& submission,
                                  std::span<const IcebergCommit> commits) {
  if (commits.empty()) Fail(ErrorKind::kRefused, "The transaction has no table changes");
  std::set<ObjectName> names;
  for (const IcebergCommit& commit : commits) {
    if (!names.insert(commit.name.object).second) {
      Fail(ErrorKind::kRefused, "The transaction names {} twice", commit.name.spelling);
    }
  }
  try {
    return Publish(submission, [&] {
      std::vector<Draft> drafts;
      for (const IcebergCommit& commit : commits) {
        const auto draft =
            commit.name.kind == IcebergKind::kView ? DraftViewCommit : DraftTableCommit;
        drafts.push_back(draft(submission.session, commit));
      }
      return drafts;
    });
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kConflict && error.kind() != ErrorKind::kRefused) throw;
    CheckUnanswered(submission);
    if (auto earlier = FindEarlierSuccess(submission.session, commits)) return *std::move(earlier);
    throw;
  }
}

}  // namespace skep::catalog
