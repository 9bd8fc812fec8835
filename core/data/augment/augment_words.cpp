#include "core/data/augment/augment_words.h"

#include <algorithm>

#include "core/base/interrupt.h"
#include "core/data/augment/copies.h"
#include "core/data/augment/word_editor.h"

namespace outspan {
namespace {

EditCounts edit_counts(const AugmentSettings& settings, std::size_t words, Random& random) {
  // Rounding by chance keeps the share right on short texts, and each gets at least one edit.
  const auto count = [&](double share) -> std::size_t {
    if (share <= 0) return 0;
    return std::max<std::size_t>(1, static_cast<std::size_t>(share * static_cast<double>(words) + random.uniform()));
  };
  if (settings.method == Augmentation::synonyms) return {.replace = count(settings.replace.value_or(0.2))};
  return {.replace = count(settings.replace.value_or(0.15)),
          .insert = count(settings.insert),
          .remove = count(settings.remove),
          .swap = settings.swap_share ? count(*settings.swap_share) : static_cast<std::size_t>(settings.swaps)};
}

EditedText edit(const WordEditor& editor, const AugmentSettings& settings, Random& random) {
  return editor.edit(edit_counts(settings, editor.word_count(), random), random);
}

std::vector<Span> answer_spans(const std::vector<const Question*>& questions) {
  std::vector<Span> spans;
  for (const Question* question : questions) {
    for (const Answer& answer : question->answers) {
      if (answer.span) spans.push_back(*answer.span);
    }
  }
  return spans;
}

}  // namespace

Dataset augment_words(const Dataset& dataset, const AugmentSettings& settings, const Reporter& reporter) {
  Dataset copies{.name = dataset.name, .language = dataset.language};
  const auto keep = [&](const Dataset& part) {
    for (const Question& question : part.questions) {
      copies.questions.push_back(question);
      copies.questions.back().passage = copies.passages.size();
    }
    copies.passages.push_back(part.passages.front());
  };
  stream_augmented_words(dataset, settings, keep, reporter);
  return copies;
}

void stream_augmented_words(const Dataset& dataset, const AugmentSettings& settings, const DatasetSink& sink,
                            const Reporter& reporter) {
  const Dataset sources = augmentation_sources(dataset, settings);
  std::vector<std::vector<const Question*>> questions_of(sources.passages.size());
  for (const Question& question : sources.questions) questions_of[question.passage].push_back(&question);
  const Thesaurus& thesaurus = Thesaurus::shipped();
  const CopyMaker maker(settings);

  std::size_t made = 0;
  std::size_t unchanged = 0;
  for (std::int64_t index = 0; index < std::ssize(sources.passages); ++index) {
    throw_if_interrupted();
    const Passage& passage = sources.passages[index];
    // A passage's questions share each copy of it, so that it is still tokenized once.
    const WordEditor editor(passage.text, answer_spans(questions_of[index]), thesaurus);
    Random random(settings.seed, name_of(settings.method), index);
    for (int copy = 0; copy < copy_count(settings); ++copy) {
      const EditedText edited = edit(editor, settings, random);
      Dataset part{.passages = {{passage.title, edited.text()}}};
      for (const Question* source : questions_of[index]) {
        Question& question = part.questions.emplace_back(maker.copy_of(*source, copy, /*passage=*/0));
        for (Answer& answer : question.answers) {
          if (answer.span) answer.span = edited.moved(*answer.span);
        }
        if (settings.method == Augmentation::synonyms) {
          question.text = edit(WordEditor(source->text, {}, thesaurus), settings, random).text();
        }
        if (question.text == source->text && part.passages.front().text == passage.text) ++unchanged;
      }
      made += part.questions.size();
      sink(part);
    }
    reporter.progress({"Augmenting " + dataset.name, index + 1, std::ssize(sources.passages)});
  }
  if (unchanged > 0) {
    reporter.note(strf("{}: {} of {} copies equal their source, which has no word that can be edited.", dataset.name,
                       unchanged, made));
  }
}

}  // namespace outspan
