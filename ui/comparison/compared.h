#pragma once

#include <QObject>
#include <string>

#include <set>
#include "core/analysis/filter/filter.h"
#include "ui/common/background.h"
#include "ui/comparison/loading.h"

namespace outspan {

// What Compare and Analyse both look at: one split, the models shown and the filter. It follows the session's results
// and requests by itself, and remembers the choice in the workspace.
class Compared : public QObject {
  Q_OBJECT

 public:
  static constexpr std::size_t most_shown = 8;

  explicit Compared(Session& session, QObject* parent = nullptr);

  Session& session() const { return session_; }
  bool loading() const { return !session_.loaded() || loader_.busy(); }
  const Catalogue& catalogue() const { return loaded_.catalogue; }
  const Split& split() const { return loaded_.split; }
  // Sentences about what could not be read.
  const Names& problems() const { return loaded_.problems; }

  // Every model that has answered the split. It has no rows until something is loaded.
  const Comparison& comparison() const { return loaded_.comparison; }
  const Models& shown() const { return context_.shown; }
  ModelMark mark(std::size_t model) const;
  // Null for a model that add_model() brought.
  const StoredModel* stored(std::size_t model) const;
  // Null too if the model did not answer the row's dataset.
  const StoredAnswers* stored_answers(std::size_t model, Row row) const;

  // Whatever confounds the shown models' differences, or spoils a score.
  Names warnings() const;
  // What the request for this split came with.
  std::string note() const { return note_.first == split().name ? note_.second : ""; }

  const FilterContext& context() const { return context_; }
  // The typed filter and the search, as one filter.
  std::string filter() const;
  const std::string& typed_filter() const { return typed_; }
  const std::string& search() const { return search_; }
  // Those that pass filter().
  const Rows& rows() const { return rows_; }

  // `models` are ids; without any, those shown stay if they can.
  void choose_split(const std::string& name, const Names& models = {});
  void show_models(const Models& models);
  // Shows it too, in the last one's place if there is no room. It lasts until another split is chosen.
  void add_model(ComparedModel model);

  // Throws FilterError, and then changes nothing.
  void set_filter(const std::string& typed, const std::string& search = {});
  // Keeps, of the rows, those that pass `filter` too.
  void narrow(const std::string& filter);
  // Sets the filter and brings Compare to the front.
  void open_in_compare(const std::string& filter);
  // Names questions that no other term can pick, until the split changes. `list = NAME` then passes them.
  void name_list(const std::string& name, Rows rows);

  const Marks& marks(Row row) const;
  // Stores them at once, or throws. rows() stays as it is, so that a question does not vanish under the user's hands.
  void set_marks(const Question& question, const Marks& marks);

 Q_SIGNALS:
  // comparison(), shown(), catalogue() or problems() changed. changed() follows.
  void models_changed();
  // Those, or the filter and its rows.
  void changed();
  void marks_changed();
  void loading_changed();

 private:
  void load();
  void accept(LoadedSplit loaded);
  void show_wished_models();
  void renew_wordings();
  void remember() const;

  Session& session_;
  ComparisonWish wish_;
  LoadedSplit loaded_;
  FilterContext context_;
  std::string typed_;
  std::string search_;
  Rows rows_;
  std::pair<std::string, std::string> note_;  // the split, and the text
  std::set<std::string> trials_;              // that context_.wordings knows the training data of
  Background loader_;
};

}  // namespace outspan
