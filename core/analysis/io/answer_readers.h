#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/analysis/io/answer_file.h"
#include "core/data/formats/containers/containers.h"

// The readers behind read_answer_sets, and what they share.

namespace outspan {

// A candidate as a file gives it.
struct Offer {
  std::string text;
  std::optional<double> score;        // a probability only if the file's other scores are too
  std::optional<std::int64_t> start;  // in code points
  bool operator==(const Offer&) const = default;
};

// Gathers one model's answers.
class AnswerCollector {
 public:
  explicit AnswerCollector(std::string name) : name_(std::move(name)) {}

  // Offers are best first. An id may come again with the same ones, or straight away with lower scores, as in a file
  // with a row for each candidate. Returns false, adding nothing, if it comes again with any others.
  [[nodiscard]] bool add(const std::string& id, std::vector<Offer> offers);
  // Scores for the offers that an id already has. Returns false if it has none.
  [[nodiscard]] bool add_scores(const std::string& id, const std::vector<std::optional<double>>& scores);

  AnswerSet finish() const;

 private:
  bool scores_are_probabilities() const;

  std::string name_;
  std::map<std::string, std::vector<Offer>> offers_;
  std::string last_id_;
};

// Text is UTF-8. `name` is for a model that the file does not name, and `column` picks one model of a table.
AnswerSet read_answer_json(std::string_view text, const std::string& origin, const std::string& name);
std::vector<AnswerSet> read_answer_table(std::string_view text, const std::string& origin, const std::string& name,
                                         const std::string& column);
std::vector<AnswerSet> read_answer_table(Table table, bool numbered_by_line, const std::string& origin,
                                         const std::string& name, const std::string& column);
std::vector<AnswerSet> read_answer_container(const BinaryContainer& container, std::string_view bytes, const Path& file,
                                             const std::string& name, const std::string& column);

}  // namespace outspan
