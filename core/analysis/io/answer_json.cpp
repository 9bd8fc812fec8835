#include "core/analysis/io/answer_json.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace outspan {
namespace {

using nlohmann::json;

// Streaming sees a repeated id, which a parsed object would lose, and keeps a number such as 1.50 as it was written.
class AnswerReader : public json::json_sax_t {
 public:
  AnswerReader(std::string_view text, const std::string& origin, AnswerSet& set)
      : text_(text), origin_(origin), set_(set) {}

  bool null() override { return true; }
  bool binary(binary_t&) override { return true; }
  bool boolean(bool value) override { return scalar(value ? "true" : "false", {}); }
  bool number_integer(number_integer_t value) override { return scalar(std::to_string(value), value); }
  bool number_unsigned(number_unsigned_t value) override { return scalar(std::to_string(value), value); }
  bool number_float(number_float_t value, const string_t& written) override {
    std::string digits = written;
    std::ranges::replace(digits, ',', '.');  // the parser puts in the locale's decimal mark
    return scalar(digits, value);
  }
  bool string(string_t& value) override { return scalar(value, {}); }

  bool key(string_t& name) override {
    (open_.size() == 1 ? id_ : field_) = name;
    return true;
  }

  bool start_array(std::size_t) override { return open('['); }
  bool start_object(std::size_t) override {
    open('{');
    if (in_candidate()) {
      answer_.reset();
      probability_.reset();
    }
    return true;
  }

  bool end_array() override { return close(); }
  bool end_object() override {
    if (in_candidate()) {
      if (!answer_) refuse();
      prediction_.candidates.push_back({*answer_, std::nullopt, probability_});
    }
    return close();
  }

  bool parse_error(std::size_t byte, const std::string&, const json::exception&) override {
    throw InputError(strf("Line {} of {} is not valid JSON; correct it, or write the predictions again.",
                          std::ranges::count(text_.substr(0, byte), '\n') + 1, origin_));
  }

 private:
  bool in_candidate() const { return open_ == "{{" || open_ == "{[{" || open_ == "[{"; }

  bool open(char bracket) {
    open_ += bracket;
    if (open_.size() > 8) refuse();
    return true;
  }

  bool close() {
    open_.pop_back();
    if (open_.size() == 1) finish();
    return true;
  }

  bool scalar(const std::string& value, std::optional<double> number) {
    if (open_ == "{" || open_ == "{[") {
      prediction_.candidates.push_back({value});
      if (open_ == "{") finish();
    } else if (in_candidate()) {
      if (field_ == "text" || field_ == "prediction_text" || field_ == "answer") answer_ = value;
      if ((field_ == "probability" || field_ == "score") && number >= 0 && number <= 1) probability_ = *number;
      if (field_ == "id" && open_ == "[{") id_ = value;
    } else if (open_.size() < 2) {
      refuse();
    }
    return true;
  }

  void finish() {
    if (id_.empty()) refuse();
    if (!prediction_.missing()) add_read_answer(set_, id_, std::exchange(prediction_, {}), origin_);
    id_.clear();
  }

  [[noreturn]] void refuse() const {
    throw InputError(strf(R"({} does not hold predictions{}; use {{"id": "answer"}}, or Transformers' n-best file.)",
                          origin_, id_.empty() ? "" : strf(" at '{}'", id_)));
  }

  std::string_view text_;
  const std::string& origin_;
  AnswerSet& set_;
  std::string open_;  // the brackets around the present value
  std::string id_;
  std::string field_;
  std::optional<std::string> answer_;
  std::optional<float> probability_;
  Prediction prediction_;
};

}  // namespace

void read_answer_json(std::string_view text, const std::string& origin, AnswerSet& set) {
  AnswerReader reader(text, origin, set);
  json::sax_parse(text, static_cast<json::json_sax_t*>(&reader));
}

void add_read_answer(AnswerSet& set, const std::string& id, Prediction prediction, const std::string& place) {
  if (const auto earlier = set.by_id.find(id); earlier == set.by_id.end()) {
    set.by_id.emplace(id, std::move(prediction));
  } else if (earlier->second != prediction) {
    throw InputError(strf("{}: the id '{}' has two different answers; keep one of them.", place, id));
  }
}

}  // namespace outspan
