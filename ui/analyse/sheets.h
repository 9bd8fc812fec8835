#pragma once

#include <map>

#include "core/analysis/filter/filter.h"
#include "core/analysis/filter/slices.h"
#include "core/store/answers/answers.h"
#include "ui/analyse/sheet.h"

// What each plot of Analyse says. These functions use no widget, and run off the window's thread.

namespace outspan {

// A copy of what is being analysed.
struct Analysed {
  Comparison comparison;
  Rows rows;
  FilterContext context;
  std::vector<ModelMark> marks;                     // for each of the comparison's models
  std::map<std::string, std::string> saved_slices;  // filters by name
  std::size_t from = 0;                             // the model that differences start from
  std::size_t to = 0;
  bool by_f1 = true;  // else by EM
  Rightness rightness = Rightness::correct;
  std::map<std::size_t, Models> seeds;  // for each shown model that is one of several seeds, all of those
  Models members;                       // of the ensemble
  double accuracy = 80;                 // that answers must reach, if a model is to be trusted
  std::string fit_split;
  bool plot_datasets = false;  // else splits

  // For pages that look beyond the comparison.
  std::optional<Workspace> workspace;
  std::shared_ptr<const Snapshot> snapshot;
  Catalogue catalogue;
  Split split;

  const Models& shown() const { return context.shown; }
  bool labelled() const;
  QString name(std::size_t model) const;
  // Null for a point of a curve, or a vote that was made here.
  const StoredModel* stored(std::size_t model) const { return catalogue.find_model(comparison.model(model).id); }
  // A filter: "baseline.correct".
  std::string term(std::size_t model, std::string_view property) const;
  // Those of the rows that pass a filter. Throws FilterError.
  Slice slice(const std::string& label, const std::string& filter) const;
  SheetCell model_cell(std::size_t model) const;
  SheetColumn model_column(std::size_t model, int grow) const;
  // Two cells: the wins and losses of model `b` against model `a`, among the questions that pass `within`.
  void add_wins(std::vector<SheetCell>& row, const Difference& difference, std::size_t a, std::size_t b,
                const std::string& within = {}) const;
  // The difference in EM or F1, opening the questions on which the two score differently.
  SheetCell change_cell(const Difference& difference, bool f1, std::size_t a, std::size_t b,
                        const std::string& within = {}) const;
};

struct SliceSection {
  QString heading;
  std::vector<Slice> slices;
};

// Each shown model's score on each slice that has questions. `noun` says what a slice is: "tag".
Sheet sliced_sheet(const Analysed& analysed, const QString& noun, std::vector<SliceSection> sections);

Sheet differences_sheet(const Analysed& analysed);
Sheet patterns_sheet(const Analysed& analysed);
Sheet agreement_sheet(const Analysed& analysed, const Models& models);
Sheet kinds_sheet(const Analysed& analysed);
Sheet transitions_sheet(const Analysed& analysed);
Sheet slices_sheet(const Analysed& analysed);
Sheet tags_sheet(const Analysed& analysed);
// `vote` is the members' majority vote, already among the comparison's models.
Sheet ensemble_sheet(const Analysed& analysed, std::size_t vote);

}  // namespace outspan
