#include "ui/launch/start_editor.h"

#include <QMenu>
#include <ranges>

#include "core/experiment/file/experiment.h"
#include "core/experiment/steps/step_folder.h"
#include "core/report/own_weights.h"
#include "ui/common/controls.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"
#include "ui/forms/model_editor.h"

namespace outspan {
namespace {

void list_trained_models(QMenu& menu, Draft& draft, const Place& place, Session& session) {
  constexpr int most = 30;
  std::set<std::string> listed;
  for (const ModelScores& row : session.report()->rows | std::views::reverse) {
    for (const OwnWeights& weights : own_weights(*session.report(), row)) {
      if (weights.result.training.empty() || menu.actions().size() == most || !listed.insert(weights.name).second)
        continue;
      const auto choose = [&draft, &session, place, weights] {
        const auto folder = model_of(session.workspace().steps(), weights.result.planned->answers);
        if (!folder) return session.report_error("The weights of " + qs(weights.name) + " are gone; resume its run.");
        draft.reshape(place, *folder);
      };
      menu.addAction(plain_caption(qs(strf("{} (run {})", weights.name, row.run))), &draft, choose);
    }
  }
  if (menu.isEmpty()) menu.addAction("No model has been trained here yet")->setEnabled(false);
}

}  // namespace

void add_start_rows(Form& form, const QString& label, const Place& from, const Names& earlier, Session& session) {
  Draft& draft = form.draft;
  const std::vector<Place> starts = draft.at(from).is_array() ? draft.items_at(from) : std::vector{from};
  for (const Place& start : starts) {
    const auto list = [&draft, &session, start](QMenu& menu) { list_trained_models(menu, draft, start, session); };
    QToolButton* trained = menu_button("Earlier run", list);
    trained->setObjectName("Earlier run");
    std::vector<QWidget*> row{model_editor(draft, start, earlier), trained};
    if (starts.size() > 1) row.push_back(button("Remove", [&draft, start] { draft.reshape(start, nullptr); }));
    form.add_row(start == starts.front() ? label : "and", in_a_row(row), start,
                 "A Hub name, a folder that Transformers saved, or a model trained here");
  }
  QPushButton* another = button("Add a starting model", [&draft, from] {
    Names names = draft.texts_at(from);
    if (names.empty()) names.emplace_back(default_model);
    names.emplace_back();
    draft.reshape(from, names);
  });
  another->setToolTip("Each gets the same training, so that they can be compared");
  form.add_row("", in_a_row({new QWidget, another}), starts.size() > 1 ? std::optional(from) : std::nullopt);
}

}  // namespace outspan
