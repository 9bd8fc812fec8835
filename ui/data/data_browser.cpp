#include "ui/data/data_browser.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeView>

#include "ui/common/controls.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"
#include "ui/data/augment_preview.h"
#include "ui/data/rows_model.h"

namespace outspan {
namespace {

std::vector<std::size_t> questions_with(const Dataset& dataset, const QString& part) {
  const auto has = [&part](const std::string& text) {
    return part.isEmpty() || qs(text).contains(part, Qt::CaseInsensitive);
  };
  std::vector<bool> passages;
  passages.reserve(dataset.passages.size());
  for (const Passage& passage : dataset.passages) passages.push_back(has(passage.text));
  std::vector<std::size_t> rows;
  for (std::size_t i = 0; i < dataset.questions.size(); ++i) {
    const Question& question = dataset.questions[i];
    if (passages[question.passage] || has(question.text) || has(question.id)) rows.push_back(i);
  }
  return rows;
}

QWidget* stacked(QWidget* top, QWidget* rest) {
  auto* widget = new QWidget;
  auto* column = new QVBoxLayout(widget);
  column->setContentsMargins({});
  column->addWidget(top);
  column->addWidget(rest, 1);
  return widget;
}

}  // namespace

DataBrowser::DataBrowser(QWidget* parent)
    : QSplitter(parent),
      search_(new QLineEdit),
      count_(muted_label()),
      model_(new RowsModel({"Question"}, this)),
      list_(model_->make_view("Questions")),
      caption_(muted_label()),
      original_(new ExamplePane),
      preview_(new AugmentPreview) {
  search_->setObjectName("search");
  search_->setPlaceholderText("Search questions, passages and ids");
  search_->setClearButtonEnabled(true);
  caption_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  caption_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  original_->setObjectName("original");
  original_->setAccessibleName("The example");
  QPushButton* augment = button("Preview augmentation", [this] { preview_->setVisible(preview_->isHidden()); });
  augment->setCheckable(true);
  setContentsMargins(6, 6, 6, 6);
  setChildrenCollapsible(false);
  setHandleWidth(12);
  addWidget(stacked(in_a_row({search_, count_}), list_));
  addWidget(stacked(in_a_row({caption_, augment}), original_));
  addWidget(preview_);
  setSizes({800, 1100, 1100});
  preview_->hide();

  connect(search_, &QLineEdit::textChanged, this, [this] { search(0); });
  connect(list_->selectionModel(), &QItemSelectionModel::currentChanged, this, &DataBrowser::show_current);
}

void DataBrowser::set_dataset(std::shared_ptr<const SurveyedFile> contents) {
  if (contents == contents_) return;
  model_->set_rows(0, {});
  contents_ = std::move(contents);
  count_->clear();
  show_current();
  search(0);
}

void DataBrowser::go_to(std::size_t question) {
  search_->clear();
  search(question);
}

void DataBrowser::search(std::size_t wanted) {
  if (!contents_) return searcher_.cancel();
  searcher_.run(
      [contents = contents_, part = search_->text()] { return questions_with(contents->checked.dataset, part); },
      [this, wanted](std::vector<std::size_t> rows) {
        rows_ = std::move(rows);
        model_->set_rows(rows_.size(), [this](std::size_t row, int /*column*/) {
          return qs(contents_->checked.dataset.questions[rows_[row]].text);
        });
        count_->setText(counted(rows_.size(), "question"));
        list_->setCurrentIndex(model_->index(static_cast<int>(wanted), 0));
        if (rows_.empty()) show_current();
      });
}

void DataBrowser::show_current() {
  if (!list_->currentIndex().isValid()) {
    caption_->clear();
    original_->show_message("");
    return preview_->set_example(std::nullopt);
  }
  const Dataset& dataset = contents_->checked.dataset;
  const Question& question = dataset.questions[rows_[list_->currentIndex().row()]];
  const Example example{question, dataset.passage_of(question)};
  const DataReport& report = contents_->checked.report;
  const RecordPlace place = report.places[rows_[list_->currentIndex().row()]];
  caption_->setText((report.row_questions.empty() ? "Id: " : qs("At " + place.text() + ", id: ")) +
                    qs(question.id).simplified());
  original_->show_example(example);
  preview_->set_example(example);
}

}  // namespace outspan
