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
constexpr std::string_view file_start = R"({"format":"outspan-predictions","version":)";
constexpr std::string_view line_start = R"({"index":)";

std::string json_string(const std::string& text) {
  return json(text).dump(-1, ' ', false, json::error_handler_t::replace);
}

std::string line_of(std::size_t index, const Question& question, const Offsets& offsets, const Prediction& prediction) {
  std::string line = strf(R"({}{},"id":{})", line_start, index, json_string(question.id));
  if (prediction.ambiguous) line += R"(,"ambiguous":true)";
  if (prediction.gold_out_of_reach) line += R"(,"gold_out_of_reach":true)";
  line += R"(,"candidates":[)";
  for (const Candidate& candidate : prediction.candidates) {
    line += strf(R"({}{{"text":{})", line.back() == '[' ? "" : ",", json_string(candidate.text));
    if (const auto span = candidate.span) {
      line += strf(R"(,"start":{},"end":{})", offsets.code_point_of_byte(span->begin),
                   offsets.code_point_of_byte(span->end));
    }
    if (candidate.probability) line += strf(R"(,"probability":{})", *candidate.probability);
    line += '}';
  }
  if (!prediction.votes.empty()) line += R"(],"votes":[)";
  for (const Vote& vote : prediction.votes) {
    line += strf(R"({}{{"member":{},"text":{}}})", line.back() == '[' ? "" : ",", json_string(vote.member),
                 json_string(vote.text));
  }
  return line + "]}";
}

// The number that follows `prefix` at the start of the line.
std::optional<std::size_t> number_after(std::string_view prefix, std::string_view line) {
  std::size_t number = 0;
  if (!line.starts_with(prefix)) return std::nullopt;
  if (std::from_chars(line.data() + prefix.size(), line.data() + line.size(), number).ec != std::errc()) return {};
  return number;
}

class Reader {
 public:
  Reader(const Path& file, const Dataset& dataset) : file_(file), dataset_(dataset), stream_(file, std::ios::binary) {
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

  Prediction parse(std::size_t index) try {
    const json record = json::parse(std::string_view(line_).substr(0, line_.rfind('}') + 1));
    if (index >= dataset_.questions.size()) other_questions();
    const Question& question = dataset_.questions[index];
    if (record.at("id").get_ref<const std::string&>() != question.id) other_questions();
    const Offsets offsets(dataset_.passage_of(question));

    Prediction prediction;
    prediction.ambiguous = record.value("ambiguous", false);
    prediction.gold_out_of_reach = record.value("gold_out_of_reach", false);
    for (const json& entry : record.at("candidates")) {
      Candidate& candidate = prediction.candidates.emplace_back(entry.at("text").get<std::string>());
      if (entry.contains("start")) {
        if (!entry.at("start").is_number_unsigned() || !entry.at("end").is_number_unsigned()) damaged();
        candidate.span = {offsets.byte_of_code_point(entry.at("start")), offsets.byte_of_code_point(entry.at("end"))};
        if (candidate.span->end < candidate.span->begin) damaged();
      }
      if (entry.contains("probability")) candidate.probability = entry.at("probability").get<float>();
    }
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
  std::ifstream stream_;
  std::string line_;
};

}  // namespace

void save_predictions(const Path& file, const Dataset& dataset, const Predictions& predictions) {
  write_pieces(file, [&](const ByteSink& sink) {
    std::string text =
        strf(R"({}{},"dataset":{},"predictions":[)", file_start, format_version, json_string(dataset.name));
    for (std::size_t i = 0; i < dataset.questions.size(); ++i) {
      const Question& question = dataset.questions[i];
      text += i == 0 ? "\n" : ",\n";
      text += line_of(i, question, Offsets(dataset.passage_of(question)), predictions.at(i));
      if (text.size() > std::size_t{1} << 20) sink(std::exchange(text, {}));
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
