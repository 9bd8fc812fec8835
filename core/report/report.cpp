#include "core/report/report.h"

#include <algorithm>

#include "core/base/letters.h"
#include "core/report/rows.h"
#include "core/store/runs/damage_report.h"

namespace outspan {
namespace {

struct KnownRun {
  std::shared_ptr<const Plan> plan;
  std::size_t results = 0;
  std::vector<ModelScores> rows;
};

void add_imports(Report& report, Evidence& evidence) {
  std::vector<ModelScores> imported;
  std::vector<const Split*> splits;
  splits.reserve(report.rows.size());
  for (const ModelScores& row : report.rows) splits.push_back(&row.split);
  const std::vector<StoredImport> imports = list_imports(evidence.workspace, report.problems);
  imported.reserve(imports.size());  // so that later imports can join the splits of earlier ones
  for (const StoredImport& import : imports) {
    try {
      ModelScores& row = imported.emplace_back(import_row(import, splits, evidence));
      row.name = report.names.of_imports.try_emplace(import.id, import.name).first->second;
      splits.push_back(&row.split);
    } catch (const Error& error) {
      report.problems.push_back(strf("{} is left out. {}", import.name, error.what()));
    }
  }
  std::ranges::move(imported, std::back_inserter(report.rows));
}

}  // namespace

const ModelScores* Report::find(const std::string& stored_id, const Split& split) const {
  for (const ModelScores& row : rows) {
    const auto stored = std::ranges::find(row.answers, stored_id, &StoredModel::id);
    if (stored != row.answers.end() && stored->answered(split)) return &row;
  }
  return nullptr;
}

struct ReportWriter::State {
  explicit State(const Workspace& workspace) : evidence(workspace) {}

  Evidence evidence;
  std::map<RunId, KnownRun> runs;
};

ReportWriter::ReportWriter(const Workspace& workspace) : state_(std::make_unique<State>(workspace)) {}

ReportWriter::~ReportWriter() = default;

Report ReportWriter::write(const Snapshot& snapshot) {
  Evidence& evidence = state_->evidence;
  Report report{name_models(evidence.workspace, snapshot, evidence.specs)};
  std::erase_if(state_->runs, [&](const auto& known) { return !snapshot.find(known.first); });
  for (const Run& run : snapshot.runs) {
    const auto results = std::ranges::equal_range(snapshot.results, run.id, {}, &Result::run);
    KnownRun& known = state_->runs[run.id];
    if (known.plan != run.plan || known.results != results.size()) {
      known = {run.plan, results.size(), run_rows(run, results, evidence)};
    }
    for (const ModelScores& unnamed : known.rows) {
      ModelScores& row = report.rows.emplace_back(unnamed);
      row.run_name = run.name;
      row.name = report.names.name(run.id, row.model);
      if (failed_from_damage(run) && row.seeds.size() < row.planned_seeds) {
        row.warn({"Some of its results are left out because their files are damaged; run the experiment again."});
      }
    }
  }
  add_imports(report, evidence);

  std::map<std::string_view, int> places;
  for (int place = 0; const std::string& name : report.names.order) places.try_emplace(name, place++);
  for (ModelScores& row : report.rows) row.letter = letters_for(places[row.name]);
  return report;
}

}  // namespace outspan
