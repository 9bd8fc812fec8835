#include "ui/compare/questions/question_model.h"

#include "ui/common/text.h"
#include "ui/comparison/compared.h"

namespace outspan {

QuestionModel::QuestionModel(Compared& compared, QObject* parent) : QAbstractTableModel(parent), compared_(compared) {
  connect(&compared, &Compared::changed, this, &QuestionModel::reset);
  connect(&compared, &Compared::marks_changed, this, [this] {
    if (!rows_.empty()) Q_EMIT dataChanged(index(0, star_column), index(rowCount() - 1, text_column));
  });
  reset();
}

void QuestionModel::reset() {
  beginResetModel();
  comparison_ = compared_.comparison();
  shown_ = compared_.shown();
  rows_ = compared_.rows();
  const auto sort_by = [this](const auto& key) {
    if (sort_order_ == Qt::AscendingOrder) {
      std::ranges::stable_sort(rows_, std::less(), key);
    } else {
      std::ranges::stable_sort(rows_, std::greater(), key);
    }
  };
  if (sort_column_ == star_column) {
    sort_by([this](Row row) { return !compared_.marks(row).starred; });
  } else if (sort_column_ == text_column) {
    sort_by([this](Row row) { return std::string_view(comparison_.question(row).text); });
  } else if (sort_column_ >= first_model_column && sort_column_ < columnCount()) {
    const auto& answers = comparison_.model(shown_[sort_column_ - first_model_column]).judged.answers;
    sort_by([&](Row row) { return answers[row].f1; });
  }
  endResetModel();
}

void QuestionModel::sort(int column, Qt::SortOrder order) {
  sort_column_ = column;
  sort_order_ = order;
  reset();
}

int QuestionModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int QuestionModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : first_model_column + static_cast<int>(shown_.size());
}

Verdict QuestionModel::verdict(Row row, std::size_t model) const {
  std::vector<std::uint64_t> keys;
  keys.reserve(shown_.size());
  for (const std::size_t other : shown_) keys.push_back(comparison_.judged(other, row).key);
  return verdict_of(comparison_.judged(model, row), keys);
}

QVariant QuestionModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const Row row = rows_[index.row()];
  if (index.column() >= first_model_column) return model_data(row, shown_[index.column() - first_model_column], role);
  const Marks& marks = compared_.marks(row);
  if (index.column() == star_column) {
    if (role == Qt::DecorationRole && marks.starred) return star_icon(true);
    return role == Qt::AccessibleTextRole && marks.starred ? "Starred" : QVariant();
  }
  const std::string& question = comparison_.question(row).text;
  if (role == Qt::DisplayRole) return qs(question).simplified();
  const bool annotated = !marks.tags.empty() || !marks.note.empty();
  if (role == Qt::DecorationRole && annotated) return annotation_icon(!marks.tags.empty());
  if (role != Qt::ToolTipRole) return {};
  QStringList lines{qs(question)};
  if (!marks.tags.empty()) lines << "Tags: " + qs_list(marks.tags).join(", ");
  if (!marks.note.empty()) lines << "Note: " + qs(marks.note);
  return plain_tip(lines.join('\n'));
}

QVariant QuestionModel::model_data(Row row, std::size_t model, int role) const {
  switch (role) {
    case Qt::DecorationRole:
      return verdict_icon(verdict(row, model));
    case Qt::AccessibleTextRole:
      return verdict_label(verdict(row, model));
    case Qt::ToolTipRole:
      return plain_tip(qs(comparison_.model(model).name) + ": " + verdict_label(verdict(row, model)) + "\n" +
                       qs(comparison_.answer(model, row)));
    default:
      return {};
  }
}

QVariant QuestionModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) return {};
  if (section == star_column) return role == Qt::DecorationRole ? star_icon(false) : QVariant();
  if (section == text_column) return role == Qt::DisplayRole ? "Question" : QVariant();
  const std::string& name = comparison_.model(shown_[section - first_model_column]).name;
  if (role == Qt::DecorationRole) return compared_.session().marks().of(name).icon();
  if (role == Qt::ToolTipRole) return plain_tip(qs(name) + "\nClick to sort by its F1.");
  return role == Qt::AccessibleTextRole ? qs(name) : QVariant();
}

}  // namespace outspan
