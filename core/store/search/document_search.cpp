#include "core/store/search/document_search.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/interrupt.h"
#include "core/data/documents.h"
#include "core/store/search/passage_index.h"
#include "core/text/offsets.h"
#include "core/text/segments.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

constexpr std::size_t passages_at_once = 8;

std::int64_t line_ends_in(std::string_view text) {
  return std::ranges::count(text, '\n');
}

void add_document(PassageIndex& index, const std::string& text, std::int64_t document) {
  const Offsets offsets(text);
  Span before;
  std::int64_t line = 1;
  for (const Span passage : cut_passages(text)) {
    before = {before.end, passage.begin};
    line += line_ends_in(before.of(text));
    index.add({document, offsets.code_point_of_byte(passage.begin), line, std::string(passage.of(text))});
  }
}

void add_documents(PassageIndex& index, const std::vector<Path>& files, const Reporter& reporter) {
  for (std::int64_t file = 0; file < std::ssize(files); ++file) {
    throw_if_interrupted();
    reporter.progress({"Opening documents", file, std::ssize(files)});
    try {
      add_document(index, read_user_document(files[file]), file);
    } catch (const InputError& error) {
      if (files.size() == 1) throw;
      reporter.warn(strf("Passed over: {}", error.what()));
    }
  }
  if (index.size() == 0) throw InputError("There is no text to answer from; name a file that has some.");
}

std::vector<std::int64_t> passages_to_read(PassageIndex& index, const DocumentQuestion& asked,
                                           const Reporter& reporter) {
  std::vector<std::int64_t> chosen;
  const std::int64_t count = std::min(index.size(), asked.most_passages.value_or(index.size()));
  if (count < index.size()) chosen = index.best_for(asked.question, count);
  if (!chosen.empty()) {
    reporter.note(strf("Reading the {} of {} passages that share the most with the question; --all reads every one.",
                       chosen.size(), index.size()));
    return chosen;
  }
  if (count < index.size()) {
    reporter.warn(
        strf("No passage shares a word with the question, so the first {} of {} are read; --all reads every one.",
             count, index.size()));
  }
  chosen.resize(count);
  std::iota(chosen.begin(), chosen.end(), 0);
  return chosen;
}

// Its `probability` is the logit sum, until every passage has been read.
DocumentAnswer place_in_file(const DocumentPassage& passage, Span span, double logit_sum) {
  const std::string_view text = passage.text;
  Span sentence = span;
  for (const Span each : sentence_spans(text)) {
    if (each.overlaps(span)) sentence = {std::min(sentence.begin, each.begin), std::max(sentence.end, each.end)};
  }
  const auto in_file = [&](std::size_t byte) {
    return passage.start + static_cast<std::int64_t>(count_code_points(text.substr(0, byte)));
  };
  return {static_cast<std::size_t>(passage.document),
          std::string(span.of(text)),
          in_file(span.begin),
          in_file(span.end),
          passage.line + line_ends_in(text.substr(0, span.begin)),
          logit_sum,
          std::string(sentence.of(text))};
}

double log_of_sum(double a, double b) {
  return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

}  // namespace

DocumentAnswers ask_documents(const DocumentQuestion& asked, Engine& engine, const Reporter& reporter) {
  if (trimmed(asked.question).empty()) throw InputError("The question is empty.");
  PassageIndex index;
  add_documents(index, asked.files, reporter);
  const std::vector<std::int64_t> chosen = passages_to_read(index, asked, reporter);
  DocumentAnswers found{.passages = index.size(), .passages_read = std::ssize(chosen)};
  PredictSettings settings = asked.settings;
  settings.candidates = asked.answers;
  Reporter of_part = reporter;
  of_part.progress = [&](const Progress& progress) {
    if (progress.activity.starts_with("Downloading")) reporter.progress(progress);
  };
  double log_total = -std::numeric_limits<double>::infinity();
  for (std::size_t first = 0; first < chosen.size(); first += passages_at_once) {
    reporter.progress({"Reading", static_cast<std::int64_t>(first), std::ssize(chosen)});
    std::vector<DocumentPassage> passages;
    Dataset part{"the documents"};
    for (std::uint32_t i = 0; i < std::min(passages_at_once, chosen.size() - first); ++i) {
      part.passages.push_back({.text = LfText(passages.emplace_back(index.at(chosen[first + i])).text).text()});
      part.questions.push_back({std::to_string(i), asked.question, i});
    }
    const Predictions predictions = engine.predict(asked.model, part, settings, of_part);
    of_part.warn = [](const std::string&) {};  // they would be the same for each part
    for (std::size_t i = 0; i < passages.size(); ++i) {
      const Prediction& prediction = predictions[i];
      if (!prediction.candidates.front().span) continue;
      log_total = log_of_sum(log_total, prediction.log_total);
      for (const Candidate& candidate : prediction.candidates) {
        if (!candidate.span) continue;
        found.answers.push_back(place_in_file(passages[i], LfText(passages[i].text).in_original(*candidate.span),
                                              prediction.log_total + std::log(candidate.probability.value_or(0))));
      }
    }
    std::ranges::stable_sort(found.answers, std::greater(), &DocumentAnswer::probability);
    found.answers.resize(std::min<std::size_t>(found.answers.size(), asked.answers));
  }
  for (DocumentAnswer& answer : found.answers)
    answer.probability = std::min(1.0, std::exp(answer.probability - log_total));
  return found;
}

}  // namespace outspan
