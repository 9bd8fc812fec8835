#include "ui/results/results_model.h"

#include <QFont>
#include <algorithm>

#include "ui/common/text.h"
#include "ui/common/theme/theme.h"
#include "ui/session/session.h"

namespace outspan {
namespace {

using Kind = ScoreColumn::Kind;

}  // namespace

ResultsModel::ResultsModel(Session& session, QWidget* owner) : QAbstractTableModel(owner), session_(session) {}

void ResultsModel::show(std::shared_ptr<const Report> report, std::vector<ScoreLine> lines) {
  beginResetModel();
  report_ = std::move(report);
  lines_ = std::move(lines);
  wanted_.clear();
  columns_ = score_columns(lines_);
  footnotes_ = score_footnotes(lines_);
  best_ = best_scores(lines_, columns_);
  endResetModel();
}

int ResultsModel::row_of(const std::string& id) const {
  const auto found = std::ranges::find_if(lines_, [&](const ScoreLine& one) { return one.scores->id == id; });
  return found == lines_.end() ? -1 : static_cast<int>(found - lines_.begin());
}

ScoreLine ResultsModel::line(int row) const {
  ScoreLine whole = lines_[row];
  const auto known = outcomes_.find(pair_of(row));
  if (!is_reference(row) && known != outcomes_.end()) whole.difference = known->second.difference;
  return whole;
}

int ResultsModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(lines_.size());
}

int ResultsModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(columns_.size());
}

std::string ResultsModel::pair_of(int row) const {
  std::string pair;
  for (const ModelScores* side : {&reference_of(row), &scores(row)}) {
    for (const StoredModel& seed : side->answers) {
      for (const auto& [set, answers] : seed.answers) pair += answers.file.string();
    }
    pair += '-';
  }
  return pair;
}

// Null until it is known.
const ResultsModel::Outcome* ResultsModel::outcome(int row) const {
  if (const auto known = outcomes_.find(pair_of(row)); known != outcomes_.end()) return &known->second;
  constexpr std::size_t screenful = 60;
  std::erase(wanted_, row);
  wanted_.push_front(row);
  if (wanted_.size() > screenful) wanted_.pop_back();
  const_cast<ResultsModel*>(this)->work_out_next();
  return nullptr;
}

void ResultsModel::work_out_next() {
  std::erase_if(wanted_, [this](int row) { return outcomes_.contains(pair_of(row)); });
  if (wanted_.empty() || working_.busy()) return;
  const int row = wanted_.front();
  const auto work = [workspace = session_.workspace(), report = report_, line = lines_[row]]() -> Outcome {
    try {
      return {difference_from(workspace, *line.reference, *line.scores),
              qs(difference_obstacle(*line.reference, *line.scores))};
    } catch (const Error& error) {
      return {std::nullopt, qs(error.what())};
    }
  };
  working_.run(work, [this, pair = pair_of(row)](const Outcome& found) {
    outcomes_[pair] = found;
    work_out_next();
    // Nothing that the rows are sorted by has changed.
    if (!lines_.empty()) Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1), {Qt::DisplayRole});
  });
}

QVariant ResultsModel::difference_data(int row, const ScoreColumn& column, int role) const {
  if (role == sort_role) {
    const auto pooled = [&](const ModelScores& of) { return (column.is_f1() ? of.pooled->f1 : of.pooled->em).mean; };
    return scores(row).pooled && (is_reference(row) || lines_[row].compared())
               ? pooled(scores(row)) - pooled(reference_of(row))
               : -1000.0;
  }
  if (role != Qt::DisplayRole && role != detail_role && role != Qt::ForegroundRole && role != Qt::ToolTipRole)
    return {};
  const Outcome* known = is_reference(row) ? nullptr : outcome(row);
  if (!known || !known->difference) {
    if (role == Qt::ForegroundRole) return colors().muted;
    if (role == Qt::DisplayRole) return is_reference(row) ? "reference" : known ? "n/a" : "…";
    return role == Qt::ToolTipRole && known ? plain_tip(known->problem) : QVariant();
  }
  const Difference& difference = *known->difference;
  const Interval& interval = column.is_f1() ? difference.f1 : difference.em;
  if (role == Qt::ForegroundRole) {
    return !interval.conclusive() ? colors().muted : interval.difference > 0 ? colors().right : colors().wrong;
  }
  if (role == Qt::ToolTipRole) {
    return plain_tip(
        qs(strf("Against {}, on {} questions of {} passages: {} won and {} lost.{} {}", reference_of(row).name,
                difference.questions, difference.passages, difference.wins, difference.losses,
                interval.conclusive() ? "" : " The interval holds zero, so this is inconclusive.",
                lines_[row].warning()))
            .trimmed());
  }
  const ScoreCell cell = score_cell(line(row), column);
  return qs(role == detail_role ? cell.detail : cell.text);
}

QString ResultsModel::tip(int row, const ScoreColumn& column) const {
  const ModelScores& shown = scores(row);
  if (column.kind == Kind::model) {
    const std::string origin = shown.is_import() ? "imported" : strf("of run {}: {}", shown.run, shown.run_name);
    return (QStringList(qs(shown.name + ", " + origin)) + qs_list(shown.warnings_on())).join('\n');
  }
  if (column.holds_scores())
    return qs_list(shown.warnings_on(column.kind == Kind::dataset ? column.group : "")).join('\n');
  if (column.kind == Kind::time) return "All of its seeds, trials and earlier stages";
  if (column.kind != Kind::published || !shown.published) return {};
  const Names& unlike = shown.unlike_published;
  return qs(unlike.empty() ? shown.source : strf("{}. Ours used {}.", shown.source, join(unlike, "and")));
}

QVariant ResultsModel::data(const QModelIndex& index, int role) const {
  const int row = index.row();
  const ScoreColumn& column = columns_[index.column()];
  if (role == Qt::TextAlignmentRole) return headerData(index.column(), Qt::Horizontal, role);
  if (column.kind == Kind::difference) return difference_data(row, column, role);
  const auto cell = [&] { return score_cell({&scores(row)}, column); };
  switch (role) {
    case Qt::DisplayRole:
      return qs(cell().text);
    case detail_role:
      return qs(cell().detail);
    case sort_role:
      return column.kind == Kind::model || column.kind == Kind::method ? QVariant(qs(cell().text))
                                                                       : cell().value.value_or(-1);
    case Qt::DecorationRole:
      return column.kind == Kind::model ? session_.marks().of(scores(row).name).icon() : QVariant();
    case Qt::ForegroundRole:
      return column.kind == Kind::published || cell().spoiled ? colors().muted : QVariant();
    case Qt::FontRole: {
      if (best_[index.column()].empty() || cell().text != best_[index.column()]) return {};
      QFont font;
      font.setBold(true);
      return font;
    }
    case Qt::ToolTipRole: {
      const QString text = tip(row, column);
      return text.isEmpty() ? QVariant() : plain_tip(text);
    }
    default:
      return {};
  }
}

QVariant ResultsModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || section >= std::ssize(columns_)) return {};
  const ScoreColumn& column = columns_[section];
  const bool right = column.numeric() || column.kind == Kind::time || column.kind == Kind::answered;
  if (role == Qt::TextAlignmentRole)
    return QVariant::fromValue(Qt::AlignVCenter | (right ? Qt::AlignRight : Qt::AlignLeft));
  if (role == Qt::DisplayRole) return qs(column.title);
  if (role == group_role) return qs(column.group);
  if (role != Qt::ToolTipRole || !column.numeric()) return {};
  if (column.kind == Kind::pooled) return "All questions together";
  return column.kind == Kind::macro ? "The mean of the datasets' scores" : plain_tip(qs(column.group));
}

}  // namespace outspan
