#include "core/engine/translation/back_translation.h"

#include <algorithm>
#include <utility>

#include "core/data/augment/copies.h"
#include "core/engine/translation/rewrite.h"
#include "core/engine/translation/translator.h"
#include "core/model/hub/translators.h"

namespace outspan {
namespace {

using namespace translation;

// Each text, there and back. Variety comes from the way out; the way back takes the best English for it.
std::vector<std::string> round_trip(const std::vector<Wanted>& texts, Translator& forward, Translator& backward,
                                    const AugmentSettings& settings, const Reporter& reporter) {
  const Task out{"English", settings.language, std::max(settings.beams, copy_count(settings)), settings.temperature,
                 settings.seed};
  std::vector<Wanted> abroad;
  for (std::string& text : forward.translate(texts, out, reporter)) abroad.push_back({std::move(text)});
  std::vector<std::string> back = backward.translate(abroad, {settings.language, "English", settings.beams}, reporter);
  for (std::size_t i = 0; i < back.size(); ++i) {
    if (back[i] == abroad[i].text && back[i] != texts[i].text) back[i].clear();  // it never came back
  }
  return back;
}

void report(const std::string& dataset, const Tally& questions, const Tally& passages, const Reporter& reporter) {
  reporter.note(
      strf("{}: back-translation changed {} of {} sentences in questions and {} of {} in passages; it kept the "
           "original of {} that lost an answer and {} that came back damaged.",
           dataset, questions.paraphrased, questions.total(), passages.paraphrased, passages.total(),
           passages.answer_lost, questions.damaged + passages.damaged));
  if (2 * (questions.damaged + passages.damaged) > questions.total() + passages.total()) {
    reporter.warn(
        strf("{}: most sentences came back damaged, so the copies differ little from the originals; check that forward "
             "translates out of English, and backward into it.",
             dataset));
  }
}

}  // namespace

Dataset back_translate(const Dataset& dataset, const AugmentSettings& settings, c10::Device device,
                       const Reporter& reporter) {
  const Path forward_folder = translator_folder(settings.forward, reporter);
  const Path backward_folder =
      settings.backward == settings.forward ? forward_folder : translator_folder(settings.backward, reporter);
  const auto forward = std::make_shared<Translator>(forward_folder, device);
  const auto backward =
      backward_folder == forward_folder ? forward : std::make_shared<Translator>(backward_folder, device);

  const Dataset sources = augmentation_sources(dataset, settings);
  std::vector<std::string_view> texts;  // the passages, then the questions
  texts.reserve(sources.passages.size() + sources.questions.size());
  for (const Passage& passage : sources.passages) texts.push_back(passage.text);
  for (const Question& question : sources.questions) texts.push_back(question.text);
  const auto fits = [&](std::string_view piece) {
    return std::cmp_less(forward->vocabulary().count(piece), settings.max_tokens);
  };
  std::vector<std::vector<Span>> pieces(texts.size());
  std::ranges::transform(texts, pieces.begin(), [&](std::string_view text) { return pieces_of(text, fits); });

  std::vector<Wanted> wanted;
  for (int copy = 0; copy < copy_count(settings); ++copy) {
    for (std::size_t i = 0; i < texts.size(); ++i) {
      for (const Span piece : pieces[i]) wanted.push_back({std::string(piece.of(texts[i])), copy});
    }
  }
  const std::vector<std::string> paraphrases = round_trip(wanted, *forward, *backward, settings, reporter);

  std::span<const std::string> unused = paraphrases;
  const auto rewritten = [&](std::size_t i, std::span<Span* const> answers, Tally& tally) {
    const auto own = std::exchange(unused, unused.subspan(pieces[i].size())).first(pieces[i].size());
    return rewrite(texts[i], pieces[i], own, answers, tally);
  };
  const CopyMaker maker(settings);
  Dataset copies{dataset.name};
  Tally in_questions, in_passages;
  for (int copy = 0; copy < copy_count(settings); ++copy) {
    std::vector<Question> questions;
    questions.reserve(sources.questions.size());
    for (const Question& source : sources.questions)
      questions.push_back(maker.copy_of(source, copy, copies.passages.size() + source.passage));
    std::vector<std::vector<Span*>> answers(sources.passages.size());
    for (Question& question : questions) {
      for (Answer& answer : question.answers) {
        if (answer.span) answers[question.passage - copies.passages.size()].push_back(&*answer.span);
      }
    }
    for (std::size_t i = 0; i < sources.passages.size(); ++i)
      copies.passages.push_back({sources.passages[i].title, rewritten(i, answers[i], in_passages)});
    for (std::size_t i = 0; i < questions.size(); ++i)
      questions[i].text = rewritten(sources.passages.size() + i, {}, in_questions);
    std::ranges::move(questions, std::back_inserter(copies.questions));
  }
  report(dataset.name, in_questions, in_passages, reporter);
  return copies;
}

}  // namespace outspan
