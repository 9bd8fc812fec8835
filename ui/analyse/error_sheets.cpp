#include <array>
#include <cmath>

#include "ui/analyse/sheets.h"
#include "ui/common/text.h"

namespace outspan {
namespace {

using Tint = SheetCell::Tint;
using KindCounts = std::array<std::size_t, error_kind_count>;

std::size_t place_of(ErrorKind kind) {
  return static_cast<std::size_t>(kind);
}

KindCounts count_kinds(const Analysed& in, std::size_t model) {
  KindCounts counts{};
  for (const Row row : in.rows) {
    const Judged& judged = in.comparison.judged(model, row);
    counts[place_of(judged.kind)] += judged.labelled;
  }
  return counts;
}

// Those that any model shown has. Both sheets have a column for each.
std::vector<ErrorKind> kinds_seen(const Analysed& in) {
  KindCounts all{};
  for (const std::size_t model : in.shown())
    std::ranges::transform(all, count_kinds(in, model), all.begin(), std::plus());
  std::vector<ErrorKind> kinds;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i] > 0) kinds.push_back(static_cast<ErrorKind>(i));
  }
  return kinds;
}

std::string kind_term(const Analysed& in, std::size_t model, ErrorKind kind) {
  return filter_both(in.term(model, name_of(kind)), kind == ErrorKind::missing ? "labelled" : "");
}

void add_kind_columns(Sheet& sheet, const std::vector<ErrorKind>& kinds) {
  for (const ErrorKind kind : kinds) sheet.columns.push_back({qs(label_of(kind)), 1});
}

}  // namespace

Sheet kinds_sheet(const Analysed& in) {
  const std::vector<ErrorKind> kinds = kinds_seen(in);
  Sheet sheet{"Kinds of error", "Numbers of questions. The bars of all the errors share one scale.", {{"Model"}}};
  add_kind_columns(sheet, kinds);
  std::vector<KindCounts> counts;
  std::size_t commonest = 1;
  for (const std::size_t model : in.shown()) {
    const KindCounts& own = counts.emplace_back(count_kinds(in, model));
    commonest = std::max(commonest, *std::max_element(own.begin() + 1, own.end()));
  }
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const std::size_t model = in.shown()[i];
    const auto total = static_cast<double>(std::accumulate(counts[i].begin(), counts[i].end(), std::size_t{0}));
    std::vector<SheetCell>& row = sheet.rows.emplace_back(1, in.model_cell(model));
    for (const ErrorKind kind : kinds) {
      const auto count = static_cast<double>(counts[i][place_of(kind)]);
      SheetCell& cell = row.emplace_back(count_cell(counts[i][place_of(kind)], kind_term(in, model, kind)));
      cell.shape = SheetCell::Shape::bar;
      cell.fill = count / (kind == ErrorKind::correct ? total : static_cast<double>(commonest));
      cell.mark = in.marks[model];
      cell.tip = qs(strf("{}: {:.1f}% of the questions.", label_of(kind), 100 * count / total));
    }
  }
  return sheet;
}

Sheet transitions_sheet(const Analysed& in) {
  if (in.from == in.to) return {};
  std::array<KindCounts, error_kind_count> moves{};
  std::size_t largest = 1;  // off the diagonal, which would drown the rest
  for (const Row row : in.rows) {
    const Judged& before = in.comparison.judged(in.from, row);
    const Judged& after = in.comparison.judged(in.to, row);
    if (!before.labelled) continue;
    const std::size_t count = ++moves[place_of(before.kind)][place_of(after.kind)];
    if (before.kind != after.kind) largest = std::max(largest, count);
  }

  const std::vector<ErrorKind> kinds = kinds_seen(in);
  Sheet sheet{
      QString("From %1 to %2").arg(in.name(in.from), in.name(in.to)),
      QString("A row is what %1 did, and a column what %2 did on the same questions. The first column is what it "
              "mended, and the first row what it broke.")
          .arg(in.name(in.from), in.name(in.to)),
      {in.model_column(in.from, 0)}};
  if (kinds.front() != ErrorKind::correct) sheet.note.truncate(sheet.note.lastIndexOf(" The first column"));
  add_kind_columns(sheet, kinds);
  for (const ErrorKind before : kinds) {
    if (std::ranges::max(moves[place_of(before)]) == 0 && before != ErrorKind::correct) continue;
    auto& row = sheet.rows.emplace_back(1, label_cell(qs(label_of(before)), kind_term(in, in.from, before)));
    for (const ErrorKind after : kinds) {
      const std::size_t count = moves[place_of(before)][place_of(after)];
      SheetCell& cell = row.emplace_back(
          count_cell(count, filter_both(kind_term(in, in.from, before), in.term(in.to, name_of(after)))));
      cell.shape = SheetCell::Shape::heat;
      if (count == 0) continue;
      cell.fill = before == after ? 0.05 : std::sqrt(static_cast<double>(count) / static_cast<double>(largest));
      cell.tint = before == after                ? Tint::neutral
                  : after == ErrorKind::correct  ? Tint::right
                  : before == ErrorKind::correct ? Tint::wrong
                                                 : Tint::accent;
      cell.tip =
          QString("%1: %2\n%3: %4").arg(in.name(in.from), qs(label_of(before)), in.name(in.to), qs(label_of(after)));
    }
  }
  return sheet;
}

}  // namespace outspan
