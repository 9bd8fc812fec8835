#include "ui/comparison/filter_menus.h"

#include <QMenu>
#include <array>
#include <set>

#include "core/analysis/filter/slices.h"
#include "ui/common/text.h"
#include "ui/comparison/compared.h"
#include "ui/comparison/verdict.h"

namespace outspan {
namespace {

QAction* add_filter(QMenu& menu, Compared& compared, const QString& caption, const std::string& filter,
                    const QIcon& icon = {}) {
  return menu.addAction(icon, plain_caption(caption), &compared, [&compared, filter] { compared.narrow(filter); });
}

// A menu puts what follows a tab in a column of its own.
QString with_count(const QString& caption, std::size_t count) {
  return caption.simplified() + "\t" + QString::number(count);
}

// Each count takes a pass over the questions, so the menu is filled only if it is opened.
void add_rivals(QMenu& menu, Compared& compared, std::size_t model, const QString& caption, const char* property) {
  QMenu* rivals = menu.addMenu(caption);
  rivals->setEnabled(compared.shown().size() > 1);
  const auto fill = [rivals, &compared, model, property] {
    const Comparison& comparison = compared.comparison();
    for (const std::size_t other : compared.shown()) {
      if (other == model) continue;
      const std::string filter =
          model_term(comparison, model, property) + " and not " + model_term(comparison, other, property);
      Rows wins;
      std::ranges::set_intersection(compared.rows(), filter_rows(comparison, filter, compared.context()),
                                    std::back_inserter(wins));
      add_filter(*rivals, compared, with_count(qs(comparison.model(other).name), wins.size()), filter,
                 compared.mark(other).icon());
    }
  };
  QObject::connect(rivals, &QMenu::aboutToShow, rivals, fill, Qt::SingleShotConnection);
}

}  // namespace

void add_model_filters(QMenu& menu, Compared& compared, std::size_t model) {
  std::array<std::size_t, error_kind_count> kinds{};
  std::size_t partial = 0;
  std::size_t wrong = 0;
  for (const Row row : compared.rows()) {
    const Judged& judged = compared.comparison().judged(model, row);
    ++kinds.at(static_cast<std::size_t>(judged.kind));
    partial += judged.partial() ? 1 : 0;
    wrong += judged.wrong() ? 1 : 0;
  }
  const auto term = [&](const std::string& property) { return model_term(compared.comparison(), model, property); };
  if (!compared.comparison().labelled()) {
    const std::size_t missing = kinds.at(static_cast<std::size_t>(ErrorKind::missing));
    add_filter(menu, compared, with_count("No prediction", missing), term("missing"));
    return;
  }
  add_filter(menu, compared, with_count("Right", kinds[0]), term("correct"), verdict_icon(Verdict::right));
  add_filter(menu, compared, with_count("Partly right", partial), term("partial"), verdict_icon(Verdict::partial));
  add_filter(menu, compared, with_count("Wrong", wrong), term("wrong"), verdict_icon(Verdict::wrong));
  add_filter(menu, compared, with_count("Not right", compared.rows().size() - kinds[0]), "not " + term("correct"));
  add_filter(menu, compared, "The only one that is right", term("alone"));
  add_rivals(menu, compared, model, "Right where another is not", "correct");
  add_rivals(menu, compared, model, "Verbatim where another is not", "verbatim");
  QMenu* errors = menu.addMenu("Kind of error");
  for (std::size_t index = 1; index < kinds.size(); ++index) {
    const auto kind = static_cast<ErrorKind>(index);
    if (kinds[index] > 0)
      add_filter(*errors, compared, with_count(qs(label_of(kind)), kinds[index]), term(name_of(kind)));
  }
  errors->setEnabled(!errors->isEmpty());
}

void add_question_filters(QMenu& menu, Compared& compared, Row row) {
  const Comparison& comparison = compared.comparison();
  std::string pattern;
  for (const std::size_t model : compared.shown()) {
    const bool right = comparison.judged(model, row).correct();
    pattern = filter_both(pattern, (right ? "" : "not ") + model_term(compared.comparison(), model, "correct"));
  }
  add_filter(menu, compared, "Questions that the same models get right", pattern)
      ->setEnabled(comparison.question(row).labelled());
  const std::string& dataset = comparison.dataset(row).name;
  add_filter(menu, compared, "Questions of " + qs(dataset), "dataset = " + filter_name(dataset));
}

void add_all_filters(QMenu& menu, Compared& compared) {
  QObject::connect(&compared, &Compared::models_changed, &menu, &QMenu::close);
  const Comparison& comparison = compared.comparison();
  add_filter(menu, compared, "The models disagree", "disagree");
  add_filter(menu, compared, "The models agree", "agree");
  if (comparison.labelled()) {
    add_filter(menu, compared, "Some are right and some are not", "any.correct and not all.correct");
    add_filter(menu, compared, "All are right", "all.correct");
    add_filter(menu, compared, "None is right", "not any.correct");
  }
  menu.addSeparator();
  for (const std::size_t model : compared.shown()) {
    QMenu* of_model = menu.addMenu(compared.mark(model).icon(), plain_caption(qs(comparison.model(model).name)));
    add_model_filters(*of_model, compared, model);
  }
  menu.addSeparator();
  for (const std::string& name : names_of(Facet{})) {
    QMenu* of_facet = menu.addMenu(qs(name));
    for (const Slice& slice : slice_by(comparison, named<Facet>(name), compared.rows())) {
      add_filter(*of_facet, compared, with_count(qs(slice.label), slice.rows.size()), slice.filter);
    }
    of_facet->setEnabled(!of_facet->isEmpty());
  }
  menu.addSeparator();
  add_filter(menu, compared, "Starred", "starred", star_icon(true));
  std::set<std::string> tags;
  for (const auto& [row, marks] : compared.context().marks) tags.insert(marks.tags.begin(), marks.tags.end());
  QMenu* tagged = menu.addMenu("Tag");
  for (const std::string& tag : tags) add_filter(*tagged, compared, qs(tag), "tag = " + filter_name(tag));
  tagged->setEnabled(!tags.empty());
}

}  // namespace outspan
