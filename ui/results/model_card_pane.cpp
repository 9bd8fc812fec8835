#include "ui/results/model_card_pane.h"

#include <QBoxLayout>
#include <QGridLayout>
#include <QScrollArea>

#include "ui/common/text.h"
#include "ui/session/session.h"

namespace outspan {
namespace {

constexpr int lines_high = 12;

void add_title(QGridLayout& grid, int row, int column, const std::string& title) {
  grid.addWidget(muted_label(qs(title)), row, column, Qt::AlignTop);
}

void add_value(QGridLayout& grid, int row, int column, const std::string& value) {
  QLabel* label = plain_label(value.empty() ? "–" : qs(value));
  label->setWordWrap(true);
  label->setAlignment(Qt::AlignTop);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  grid.addWidget(label, row, column);
  grid.setColumnStretch(column, 1);
}

}  // namespace

ModelCardPane::ModelCardPane(Session& session, QWidget* parent)
    : Card(parent), session_(session), scroll_(new QScrollArea) {
  setObjectName("card");
  scroll_->setWidgetResizable(true);
  scroll_->setFrameShape(QFrame::NoFrame);
  scroll_->viewport()->setAutoFillBackground(false);
  scroll_->setAccessibleName("The model's card");
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(14, 8, 6, 8);
  layout->addWidget(scroll_);
  // One height for every model, so that no row moves from under the pointer.
  setFixedHeight(lines_high * fontMetrics().height());
  connect(&working_, &Background::failed, this, [this](const QString& why) { start("No card", {why.toStdString()}); });
  hide();
}

void ModelCardPane::show_models(const std::shared_ptr<const Report>& report, const std::vector<ScoreLine>& lines) {
  working_.cancel();
  setVisible(lines.size() == 1 || lines.size() == 2);
  if (isHidden()) return;
  const std::string warning =
      lines.size() == 1 ? lines[0].warning() : difference_warning(*lines[0].scores, *lines[1].scores);
  const auto read = [workspace = session_.workspace(), snapshot = session_.snapshot(), report, lines] {
    std::vector<ModelCard> cards;
    cards.reserve(lines.size());
    for (const ScoreLine& line : lines) cards.push_back(model_card(workspace, *snapshot, *line.scores));
    return cards;
  };
  working_.run(read, [this, warning](const std::vector<ModelCard>& cards) {
    cards.size() == 1 ? show_card(cards[0], warning) : show_differences(cards[0], cards[1], warning);
  });
}

QGridLayout* ModelCardPane::start(const std::string& title, const Names& warnings) {
  auto* contents = new QWidget;
  auto* column = new QVBoxLayout(contents);
  column->setContentsMargins(0, 0, 8, 0);
  column->setSpacing(4);
  QLabel* heading = heading_label(qs(title));
  heading->setWordWrap(true);
  column->addWidget(heading);
  auto* notice = new Notice(contents);
  column->addWidget(notice);
  QStringList sentences = qs_list(warnings);
  sentences.removeAll("");
  notice->say(sentences.join('\n'), Notice::Tone::warning);
  auto* grid = new QGridLayout;
  grid->setHorizontalSpacing(14);
  grid->setVerticalSpacing(2);
  column->addLayout(grid);
  column->addStretch();
  scroll_->setWidget(contents);
  contents->setAutoFillBackground(false);
  return grid;
}

void ModelCardPane::show_card(const ModelCard& card, const std::string& difference_warning) {
  Names warnings = card.warnings;
  warnings.push_back(difference_warning);
  QGridLayout& grid = *start(card.name, warnings);
  std::vector<ModelFact> facts = card.facts;
  std::erase_if(facts, [](const ModelFact& fact) { return fact.routine; });
  const int rows = static_cast<int>(facts.size() + 1) / 2;
  for (int i = 0; i < std::ssize(facts); ++i) {
    const int column = 2 * (i / rows);
    add_title(grid, i % rows, column, facts[i].title);
    add_value(grid, i % rows, column + 1, facts[i].value);
  }
}

void ModelCardPane::show_differences(const ModelCard& first, const ModelCard& second,
                                     const std::string& difference_warning) {
  Names warnings{difference_warning};
  for (const ModelCard* card : {&first, &second}) {
    for (const std::string& warning : card->warnings) warnings.push_back(card->name + ": " + warning);
  }
  const std::vector<CardDifference> differences = card_differences(first, second);
  const char* opening = differences.empty() ? "Nothing that is recorded differs" : "What differs";
  QGridLayout& grid = *start(strf("{} between {} and {}", opening, first.name, second.name), warnings);
  if (differences.empty()) return;
  add_title(grid, 0, 1, first.name);
  add_title(grid, 0, 2, second.name);
  for (int row = 1; const CardDifference& difference : differences) {
    add_title(grid, row, 0, difference.title);
    add_value(grid, row, 1, difference.first);
    add_value(grid, row++, 2, difference.second);
  }
}

}  // namespace outspan
