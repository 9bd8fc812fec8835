#include "ui/results/ensemble_card.h"

#include <QGridLayout>

#include "core/report/model_scores.h"
#include "ui/common/text.h"

namespace outspan {

EnsembleCard::EnsembleCard(QWidget* parent) : Card(parent), title_(heading_label()) {
  constexpr std::array captions{"Members, mean ± SD", "Ensemble", "Best member for each question", "Unanimous",
                                "Clear majority"};
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(14, 10, 14, 10);
  grid->setHorizontalSpacing(24);
  grid->setVerticalSpacing(3);
  title_->setWordWrap(true);
  grid->addWidget(title_, 0, 0, 1, captions.size());
  for (int i = 0; i < std::ssize(captions); ++i) {
    grid->addWidget(muted_label(captions.at(i)), 1, i);
    grid->addWidget(figures_.at(i) = plain_label(), 2, i);
  }
  connect(&working_, &Background::failed, title_, &QLabel::setText);
  hide();
}

void EnsembleCard::show_model(const Workspace& workspace, const ModelScores* model) {
  working_.cancel();
  setVisible(model && model->is_ensemble() && model->pooled);
  if (isHidden()) return;
  title_->setText(qs(model->name));
  for (QLabel* figure : figures_) figure->setText("…");
  working_.run([workspace, model = *model] { return ensemble_report(workspace, model); },
               [this, model = *model](const EnsembleReport& report) { show_report(model, report); });
}

void EnsembleCard::show_report(const ModelScores& model, const EnsembleReport& report) {
  const EnsembleStatistics& of = report.statistics;
  const auto scores = [](double em, double f1) { return strf("EM {:.2f}   F1 {:.2f}", em, f1); };
  const Names texts{strf("EM {:.2f} ± {:.2f}   F1 {:.2f} ± {:.2f}", of.em.mean, of.em.sd, of.f1.mean, of.f1.sd),
                    scores(model.pooled->em.mean, model.pooled->f1.mean), scores(of.oracle.em(), of.oracle.f1()),
                    strf("{:.1f}% of questions", of.unanimous), strf("{:.1f}% of questions", of.clear_majority)};
  title_->setText(qs(strf("{}, of {} members", model.name, report.members)));
  for (std::size_t i = 0; i < figures_.size(); ++i) figures_.at(i)->setText(qs(texts[i]));
}

}  // namespace outspan
