#include "core/analysis/io/prediction_file.h"

#include <charconv>
#include <fstream>
#include <nlohmann/json.hpp>

#include "core/text/offsets.h"

// The file is JSON with one line for each question, in order, so a reader can stream it or bisect it.

namespace outspan {
namespace {

using nlohmann::json;

constexpr int format_version = 1;
constexpr std::size_t piece_bytes = 1 << 20;
constexpr std::string_view file_start = R"({"format":"outspan-predictions","version":)";
constexpr std::string_view line_start = R"({"index":)";

std::string json_string(const std::string& text) {
  return json(text).dump(-1, ' ', false, json::error_handler_t::replace);
}

// Building one takes a pass over the passage, and a passage's questions usually come together.
class PassageOffsets {
 public:
  explicit PassageOffsets(const Dataset& dataset) : dataset_(dataset) {}

  const Offsets& of(const Question& question) {
    if (!offsets_ || passage_ != question.passage) offsets_.emplace(dataset_.passage_of(question));
    passage_ = question.passage;
    return *offsets_;
  }

 private:
  const Dataset& dataset_;
  std::uint32_t passage_ = 0;
  std::optional<Offsets> offsets_;
};

void add_item(std::string& open_list, const std::string& item) {
  if (open_list.back() != '[') open_list += ',';
  open_list += item;
}

std::string candidate_json(const Candidate& candidate, const Offsets& offsets) {
  std::string object = R"({"text":)" + json_string(candidate.text);
  if (candidate.span) {
    const std::uint32_t start = offsets.code_point_of_byte(candidate.span->begin);
    const std::uint32_t end = offsets.code_point_of_byte(candidate.span->end);
    object += strf(R"(,"start":{},"end":{})", start, end);
  }
  if (candidate.probability) object += strf(R"(,"probability":{})", *candidate.probability);
  return object + '}';
}

std::string vote_json(const Vote& vote) {
  return strf(R"({{"member":{},"text":{}}})", json_string(vote.member), json_string(vote.text));
}

std::string line_of(std::size_t index, const Question& question, const Offsets& offsets, const Prediction& prediction) {
  std::string line = strf(R"({}{},"id":{})", line_start, index, json_string(question.id));
  if (prediction.ambiguous) line += R"(,"ambiguous":true)";
  if (prediction.gold_out_of_reach) line += R"(,"gold_out_of_reach":true)";
  line += R"(,"candidates":[)";
  for (const Candidate& candidate : prediction.candidates) add_item(line, candidate_json(candidate, offsets));
  if (!prediction.votes.empty()) line += R"(],"votes":[)";
  for (const Vote& vote : prediction.votes) add_item(line, vote_json(vote));
  return line + "]}";
}

// The number that follows `prefix` at the start of the line.
std::optional<std::size_t> number_after(std::string_view prefix, std::string_view line) {
  if (!line.starts_with(prefix)) return std::nullopt;
  const std::string_view rest = line.substr(prefix.size());
  std::size_t number = 0;
  const auto parsed = std::from_chars(rest.data(), rest.data() + rest.size(), number);
  return parsed.ec == std::errc() ? std::optional(number) : std::nullopt;
}

class Reader {
 public:
  Reader(const Path& file, const Dataset& dataset)
      : file_(file), dataset_(dataset), offsets_(dataset), stream_(file, std::ios::binary) {
    if (!stream_) throw InputError(strf("{} cannot be read; run or import that model again.", file.string()));
    std::getline(stream_, line_);
    const auto version = number_after(file_start, line_);
    if (!version) damaged();
    if (*version > format_version) {
      throw InputError(strf("{} was written by a newer Outspan; upgrade to read it.", file.string()));
    }
  }

  Predictions all(bool best_only) {
    Predictions predictions;
    predictions.reserve(dataset_.questions.size());
    while (std::getline(stream_, line_) && line_.starts_with(line_start)) {
      if (best_only) keep_best();
      predictions.push_back(parse(predictions.size()));
    }
    if (!line_.starts_with("]}")) damaged();
    if (predictions.size() != dataset_.questions.size()) other_questions();
    return predictions;
  }

  Prediction one(std::size_t question) {
    // Finds the first offset after which the next whole line is this question's or a later one.
    std::streamoff low = 0;
    std::streamoff high = stream_.seekg(0, std::ios::end).tellg();
    while (low < high) {
      const std::streamoff middle = low + (high - low) / 2;
      if (index_after(middle).value_or(question) < question) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    if (index_after(low) != question) damaged();
    return parse(question);
  }

 private:
  std::optional<std::size_t> index_after(std::streamoff offset) {
    stream_.clear();
    stream_.seekg(offset).ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    return std::getline(stream_, line_) ? number_after(line_start, line_) : std::nullopt;
  }

  // A quote inside a JSON string is escaped, so these marks can only be the line's own.
  void keep_best() {
    if (const auto second = line_.find(R"(},{"text":)"); second != std::string::npos) {
      line_.replace(second, std::string::npos, "}]}");
    } else if (const auto votes = line_.find(R"(],"votes":)"); votes != std::string::npos) {
      line_.replace(votes, std::string::npos, "]}");
    }
  }

  Candidate candidate_of(const json& entry, const Offsets& offsets) const {
    Candidate candidate{entry.at("text").get<std::string>()};
    if (entry.contains("start")) {
      const json& start = entry.at("start");
      const json& end = entry.at("end");
      if (!start.is_number_unsigned() || !end.is_number_unsigned()) damaged();
      const Span span{offsets.byte_of_code_point(start), offsets.byte_of_code_point(end)};
      if (span.end < span.begin) damaged();
      candidate.span = span;
    }
    if (entry.contains("probability")) candidate.probability = entry.at("probability").get<float>();
    return candidate;
  }

  Prediction parse(std::size_t index) try {
    const std::string_view without_comma = std::string_view(line_).substr(0, line_.rfind('}') + 1);
    const json record = json::parse(without_comma);
    if (index >= dataset_.questions.size()) other_questions();
    const Question& question = dataset_.questions[index];
    if (record.at("id").get_ref<const std::string&>() != question.id) other_questions();
    const Offsets& offsets = offsets_.of(question);

    Prediction prediction;
    prediction.ambiguous = record.value("ambiguous", false);
    prediction.gold_out_of_reach = record.value("gold_out_of_reach", false);
    for (const json& entry : record.at("candidates")) prediction.candidates.push_back(candidate_of(entry, offsets));
    if (const auto votes = record.find("votes"); votes != record.end()) {
      for (const json& vote : *votes) prediction.votes.push_back({vote.at("member"), vote.at("text")});
    }
    return prediction;
  } catch (const json::exception&) {
    damaged();
  }

  [[noreturn]] void damaged() const {
    throw InputError(strf("{} is damaged; run or import that model again.", file_.string()));
  }

  [[noreturn]] void other_questions() const {
    throw InputError(strf("{} answers other questions than those of {}; use the data that it was made from.",
                          file_.string(), dataset_.name));
  }

  const Path& file_;
  const Dataset& dataset_;
  PassageOffsets offsets_;
  std::ifstream stream_;
  std::string line_;
};

}  // namespace

void save_predictions(const Path& file, const Dataset& dataset, const Predictions& predictions,
                      const std::optional<AnswerRules>& rules) {
  write_pieces(file, [&](const ByteSink& sink) {
    std::string text = strf(R"({}{},"dataset":{},)", file_start, format_version, json_string(dataset.name));
    if (rules) {
      text += strf(R"("max_answer_tokens":{},"no_answer":"{}","no_answer_threshold":{},)", rules->max_answer_tokens,
                   rules->no_answer(), rules->no_answer_threshold);
      if (rules->readings > 1) text += strf(R"("readings":{},)", rules->readings);
    }
    text += R"("predictions":[)";
    PassageOffsets offsets(dataset);
    for (std::size_t i = 0; i < dataset.questions.size(); ++i) {
      const Question& question = dataset.questions[i];
      text += i == 0 ? "\n" : ",\n";
      text += line_of(i, question, offsets.of(question), predictions.at(i));
      if (text.size() < piece_bytes) continue;
      sink(text);
      text.clear();
    }
    sink(text + "\n]}\n");
  });
}

Predictions load_predictions(const Path& file, const Dataset& dataset) {
  return Reader(file, dataset).all(/*best_only=*/false);
}

Predictions load_best_predictions(const Path& file, const Dataset& dataset) {
  return Reader(file, dataset).all(/*best_only=*/true);
}

Prediction load_prediction(const Path& file, const Dataset& dataset, std::size_t question) {
  return Reader(file, dataset).one(question);
}

}  // namespace outspan
