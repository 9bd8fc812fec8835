#include "ui/analyse/probe_browser.h"

#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QPushButton>
#include <QSpinBox>

#include "core/analysis/io/export.h"
#include "core/data/write.h"
#include "core/text/offsets.h"
#include "ui/analyse/probe_dialog.h"
#include "ui/common/controls.h"
#include "ui/common/dialogs.h"
#include "ui/common/text.h"
#include "ui/comparison/compared.h"
#include "ui/passage/passage_pane.h"

namespace outspan {

ProbeBrowser::ProbeBrowser(Compared& compared, std::vector<ProbedTest> tests)
    : compared_(compared),
      comparison_(compared.comparison()),
      tests_(std::move(tests)),
      test_(new QComboBox),
      only_changed_(new QCheckBox("Only where an answer changed")),
      place_(new QSpinBox),
      questions_{plain_label(), plain_label()},
      panes_{new PassagePane(PassagePane::Style::wide), new PassagePane(PassagePane::Style::wide)} {
  test_->setObjectName("test");
  test_->setAccessibleName("Test");
  for (const ProbedTest& test : tests_) test_->addItem(qs(test.name));
  only_changed_->setChecked(true);
  place_->setPrefix("Example ");
  place_->setWrapping(true);
  auto* grid = new QGridLayout(this);
  grid->addLayout(make_buttons(), 0, 0, 1, 2);
  for (int side = 0; side < 2; ++side) {
    questions_[side]->setObjectName(side == 0 ? "original question" : "edited question");
    questions_[side]->setWordWrap(true);
    questions_[side]->setMinimumWidth(1);
    grid->addWidget(questions_[side], 1, side, Qt::AlignTop);
    grid->addWidget(panes_[side], 2, side);
    grid->setColumnStretch(side, 1);
  }
  grid->setRowStretch(2, 1);
  connect(test_, &QComboBox::currentIndexChanged, this, &ProbeBrowser::list_examples);
  connect(only_changed_, &QCheckBox::toggled, this, &ProbeBrowser::list_examples);
  connect(place_, &QSpinBox::valueChanged, this, &ProbeBrowser::show_example);
  list_examples();
}

QLayout* ProbeBrowser::make_buttons() {
  QPushButton* save = button("Export the examples…", [this] {
    ask_file_to_save(this, "Export a test's examples, to train on", test_->currentText().replace('/', '-') + ".json",
                     {"SQuAD JSON (*.json)"}, [this](const Path& file) { export_examples(file); });
  });
  auto* row = new QHBoxLayout;
  for (QWidget* control : std::initializer_list<QWidget*>{test_, place_, only_changed_, save}) {
    row->addWidget(control);
    control->setDisabled(tests_.empty());
  }
  row->insertStretch(3);
  row->addWidget(button("Run tests…", [this] { (new ProbeDialog(compared_, window()))->open(); }));
  return row;
}

void ProbeBrowser::list_examples() {
  listed_.clear();
  if (tests_.empty()) return;
  for (const ProbedTest::Example& example : tests_.at(test_->currentIndex()).examples) {
    const bool changed =
        std::ranges::any_of(example.answers, [](const ProbedTest::Answered& it) { return it.pair.changed; });
    if (changed || !only_changed_->isChecked()) listed_.push_back(&example);
  }
  const QSignalBlocker quiet(place_);
  place_->setRange(listed_.empty() ? 0 : 1, static_cast<int>(listed_.size()));
  place_->setSuffix(" of " + QString::number(listed_.size()));
  place_->setValue(1);
  show_example();
}

void ProbeBrowser::show_example() {
  for (const int side : {0, 1}) {
    auto marked = std::make_shared<MarkedPassage>();
    questions_[side]->setText(side == 0 ? "No answer changed under this test." : "");
    if (!listed_.empty()) {
      const ProbedTest::Example& example = *listed_.at(place_->value() - 1);
      const Question& question = side == 0 ? comparison_.question(example.row) : example.question;
      const std::string& passage = side == 0 ? comparison_.passage(example.row) : example.passage;
      *marked = marked_passage(passage, question.answers);
      QStringList lines{(side == 0 ? "Original: " : "Edited: ") + qs(question.text).simplified(),
                        "Gold: " + qs(gold_text(question)).simplified()};
      for (const auto& [model, pair] : example.answers) {
        const Span place = (side == 0 ? pair.before : pair.after).place;
        const ModelMark mark = compared_.session().marks().of(comparison_.model(model).name);
        marked->lanes.push_back({mark, qs(comparison_.model(model).name), utf16_range(Offsets(passage), place)});
        lines.last() += "    " + mark.letter() + ": " +
                        (place.size() > 0 ? qs(place.of(passage)).simplified().left(60) : "no answer");
      }
      questions_[side]->setText(lines.join('\n'));
    }
    panes_[side]->present(marked, marked->lanes, /*around_gold=*/true);
  }
}

void ProbeBrowser::export_examples(const Path& file) const {
  Dataset examples;
  for (const ProbedTest::Example& example : tests_.at(test_->currentIndex()).examples) {
    examples.questions.emplace_back(example.question).passage = examples.passages.size();
    examples.passages.push_back({comparison_.dataset(example.row).name, example.passage});
  }
  write_squad(file, examples);
  compared_.session().notify("Exported " + counted(examples.questions.size(), "question") +
                             ". A model that trains on them can no longer be scored on this split.");
}

}  // namespace outspan
