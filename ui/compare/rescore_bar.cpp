#include "ui/compare/rescore_bar.h"

#include <QHBoxLayout>
#include <QPushButton>

#include "core/data/read.h"
#include "core/data/write.h"
#include "core/report/rescoring.h"
#include "ui/common/controls.h"
#include "ui/common/dialogs.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"
#include "ui/comparison/compared.h"

namespace outspan {

RescoreBar::RescoreBar(Compared& compared, QWidget* parent)
    : QWidget(parent), compared_(compared), notice_(new Notice), background_(this) {
  const auto export_labels = [this] {
    ask_file_to_save(this, "Export the relabelled questions", qs(compared_.split().name) + "-relabelled.json",
                     {"SQuAD JSON (*.json)"}, [this](const Path& file) {
                       std::vector<Dataset> datasets;
                       for (const Dataset& dataset : compared_.comparison().datasets())
                         datasets.push_back(compared_.session().labels().applied_to(dataset));
                       write_squad(file, merge_datasets(std::move(datasets)));
                     });
  };
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->addWidget(notice_, 1);
  row->addWidget(button("Score again", [this] { score_again(); }));
  row->addWidget(button("Export the questions…", export_labels));
  connect(&compared, &Compared::models_changed, this, &RescoreBar::count_changes);
  connect(&compared.session(), &Session::labels_changed, this, &RescoreBar::count_changes);
  count_changes();
}

void RescoreBar::count_changes() {
  const Comparison& comparison = compared_.comparison();
  const auto changed = std::ranges::count_if(comparison.all_rows(), [&](Row row) {
    return compared_.session().labels().changes(comparison.question(row), comparison.passage(row));
  });
  notice_->say("You have relabelled or excluded " + counted(changed, "question") +
                   ". These scores are by the labels from before.",
               Notice::Tone::info);
  setHidden(changed == 0);
}

void RescoreBar::score_again() {
  Session& session = compared_.session();
  Names shown;
  for (const std::size_t model : compared_.shown()) shown.push_back(compared_.comparison().model(model).id);
  background_.run(
      [workspace = session.workspace(), report = session.report(), catalogue = compared_.catalogue(),
       split = compared_.split(), labels = session.labels(), shown] {
        const PendingImport import = rescored(workspace, *report, catalogue, split, labels);
        const Names stored = store_import(workspace, import);
        std::map<std::string, std::string> successors;
        for (const StoredModel& model : catalogue.models) {
          if (model.answered(split)) successors.emplace(model.id, stored.at(successors.size()));
        }
        CompareRequest request{.split = import.split};
        for (const std::string& id : shown) {
          if (successors.contains(id)) request.models.push_back({0, successors[id]});
        }
        return request;
      },
      [&session](const CompareRequest& request) {
        session.refresh([&session, request] { session.show_in_compare(request); });
      });
}

}  // namespace outspan
