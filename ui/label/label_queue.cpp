#include "ui/label/label_queue.h"

#include <numeric>

#include "ui/common/numbers.h"
#include "ui/common/text.h"
#include "ui/comparison/verdict.h"

namespace outspan {
namespace {

constexpr int question_role = Qt::UserRole;
constexpr int order_role = Qt::UserRole + 1;

class QueueItem : public QListWidgetItem {
 public:
  bool operator<(const QListWidgetItem& other) const override {
    return data(order_role).toInt() < other.data(order_role).toInt();
  }
};

}  // namespace

LabelQueue::LabelQueue(Session& session, const Dataset& collection, Proposer& proposer, QWidget* parent)
    : QListWidget(parent), session_(session), collection_(collection), proposer_(proposer) {
  setObjectName("questions");
  setUniformItemSizes(true);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  connect(this, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
    if (item) Q_EMIT chosen(item->data(question_role).toULongLong());
  });
  connect(&session, &Session::labels_changed, this, &LabelQueue::show_labels);
  connect(&proposer, &Proposer::answered, this, &LabelQueue::rank_next, Qt::QueuedConnection);
  connect(&proposer, &Proposer::models_changed, this, &LabelQueue::reload);
}

void LabelQueue::reload() {
  const QSignalBlocker quiet(this);
  clear();
  items_.clear();
  for (const Question& question : collection_.questions) {
    QListWidgetItem* item = items_.emplace_back(new QueueItem);
    item->setText(qs(question.text).simplified());
    item->setData(question_role, static_cast<qulonglong>(items_.size() - 1));
    addItem(item);
  }
  doubts_.assign(items_.size(), std::nullopt);
  open_.clear();
  unranked_ = 0;
  show_labels();
  sort();
  rank_next();
}

void LabelQueue::show_labels() {
  const std::array icons{verdict_icon(Verdict::missing), verdict_icon(Verdict::right), verdict_icon(Verdict::wrong)};
  open_.resize(items_.size());
  for (std::size_t i = 0; i < items_.size(); ++i) {
    const Question& question = collection_.questions[i];
    const Label label = session_.labels().in_force(question, collection_.passage_of(question));
    open_[i] = !label.excluded && !label.unanswerable && label.answers.empty();
    if (open_[i] && !doubts_[i]) unranked_ = std::min(unranked_, i);
    const QString tip = plain_tip("Label: " + label_summary(label));
    if (items_[i]->toolTip() == tip) continue;
    items_[i]->setToolTip(tip);
    items_[i]->setIcon(icons.at(open_[i] ? 0 : label.excluded ? 2 : 1));
  }
  Q_EMIT progressed();
}

void LabelQueue::rank_next() {
  if (!isVisible() || !proposer_.has_models() || unranked_ == items_.size()) return;
  for (; unranked_ < items_.size(); ++unranked_) {
    if (!open_[unranked_] || doubts_[unranked_]) continue;
    const Question& question = collection_.questions[unranked_];
    doubts_[unranked_] = proposer_.doubt(question, collection_.passage_of(question));
    if (doubts_[unranked_]) continue;
    // What the user is waiting for goes first.
    if (!proposer_.waiting()) proposer_.proposals(question, collection_.passage_of(question));
    break;
  }
  constexpr std::size_t between_sorts = 20;
  if (unranked_ == items_.size() || unranked_ % between_sorts == 0) sort();
  Q_EMIT progressed();
  if (unranked_ == items_.size()) Q_EMIT ranked();
}

void LabelQueue::sort() {
  std::vector<std::size_t> order(items_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::size_t i) { return open_[i] ? doubts_[i].value_or(-1) : -2; });
  const QSignalBlocker quiet(this);
  for (int place = 0; const std::size_t question : order) items_[question]->setData(order_role, place++);
  sortItems();
}

std::optional<std::size_t> LabelQueue::next_open(std::optional<std::size_t> except) const {
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < items_.size(); ++i) {
    if (open_[i] && i != except && (!best || doubts_[i] > doubts_[*best])) best = i;
  }
  return best;
}

void LabelQueue::point_at(std::optional<std::size_t> question) {
  const QSignalBlocker quiet(this);
  setCurrentItem(question ? items_.at(*question) : nullptr);
}

QString LabelQueue::progress() const {
  const auto open = static_cast<std::size_t>(std::ranges::count(open_, true));
  const QString done = grouped(items_.size() - open) + " of " + counted(items_.size(), "question") + " done";
  const bool ranking = isVisible() && proposer_.has_models() && unranked_ < items_.size();
  return ranking ? done + "; ranking the rest by doubt, at " + grouped(unranked_) : done;
}

void LabelQueue::showEvent(QShowEvent* event) {
  QListWidget::showEvent(event);
  rank_next();
}

}  // namespace outspan
