#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/analysis/scoring/judge.h"
#include "core/analysis/scoring/score.h"

namespace outspan {

// A question's number in a Comparison: the datasets' questions, one dataset after another.
using Row = std::uint32_t;
using Rows = std::vector<Row>;
// Indexes of a Comparison's models.
using Models = std::vector<std::size_t>;

enum class QuestionWord : std::uint8_t { what, which, who, when, where, why, how, how_many, other };
inline Names names_of(QuestionWord) {
  return {"what", "which", "who", "when", "where", "why", "how", "how many", "other"};
}

// What filters and slices know about a question, whatever the model.
struct Facts {
  std::uint32_t dataset = 0;
  std::uint32_t question = 0;        // in its dataset
  std::uint64_t passage_key = 0;     // equal for equal passages
  std::uint32_t passage_length = 0;  // code points
  std::int32_t answer_words = -1;    // of the first gold answer; -1 without one
  float answer_position = -1;        // where it starts, as a percentage of the passage; -1 without a span
  QuestionWord word = QuestionWord::other;
};

struct ComparedModel {
  std::string id;                       // stable in its workspace
  std::string name;                     // unique in its Comparison
  Judgements judged;                    // one for each row
  std::function<Prediction(Row)> load;  // all candidates and votes; safe on any thread
};

// Several models' answers to the same questions. Its parts are shared and never change, so a copy is cheap and may go
// to another thread.
class Comparison {
 public:
  Comparison();
  explicit Comparison(std::vector<Dataset> datasets);

  // These add a model and return its index. A name that is taken gets a number.
  std::size_t add(ComparedModel model);
  std::size_t add(const std::string& name, std::vector<Predictions> by_dataset);
  // The same questions, shared.
  Comparison without_models() const;

  std::size_t size() const { return questions_->facts.size(); }
  Rows all_rows() const;
  const std::vector<Dataset>& datasets() const { return questions_->datasets; }
  // Each name once, in order: the folds of a dataset share its name.
  Names dataset_names() const;
  const Facts& facts(Row row) const { return questions_->facts[row]; }
  const Dataset& dataset(Row row) const { return datasets()[facts(row).dataset]; }
  const Question& question(Row row) const { return dataset(row).questions[facts(row).question]; }
  const std::string& passage(Row row) const { return dataset(row).passage_of(question(row)); }
  const Language& language(Row row) const { return language_of(dataset(row)); }
  // Whether any question has a label.
  bool labelled() const { return questions_->labelled; }

  std::size_t model_count() const { return models_.size(); }
  Models all_models() const;
  const ComparedModel& model(std::size_t index) const { return *models_[index]; }
  const Judged& judged(std::size_t index, Row row) const { return model(index).judged.answers[row]; }
  std::string_view answer(std::size_t index, Row row) const { return model(index).judged.text(row); }
  // Reads from disk, in well under a millisecond. Throws if the file has gone.
  Prediction prediction(std::size_t index, Row row) const { return model(index).load(row); }

  // Whether the models all give the same answer, in normal form.
  bool agree(const Models& models, Row row) const;
  Scores scores(std::size_t index, std::span<const Row> rows) const;

 private:
  struct Questions {
    std::vector<Dataset> datasets;
    std::vector<Facts> facts;
    bool labelled = false;
  };
  std::shared_ptr<const Questions> questions_;
  std::vector<std::shared_ptr<const ComparedModel>> models_;
};

// Counts the answer, if its question is labelled.
void add_score(Scores& scores, const Judged& judged);

}  // namespace outspan
