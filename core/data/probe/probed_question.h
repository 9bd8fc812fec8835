#pragma once

#include <functional>

#include "core/base/random.h"
#include "core/data/dataset.h"
#include "core/data/probe/probe.h"

namespace outspan {

struct Replacement {
  Span span;  // empty for an insertion
  std::string text;
};

// What to replace in a text, in order and without overlaps.
using Rewriter = std::function<std::vector<Replacement>(std::string_view text)>;

std::string replaced(std::string_view text, const std::vector<Replacement>& replacements);

// One question that a test is editing.
struct ProbedQuestion {
  std::string question;
  std::string passage;
  std::vector<Answer> answers;
  bool unanswerable = false;
  std::string echo;  // a model's answer, which is rewritten as the passage is
  std::uint64_t seed = 0;

  // These differ from question to question, or from passage to passage.
  Random for_question() const { return {seed, question + passage}; }
  Random for_passage() const { return {seed, passage}; }
  // The first gold answer that has a place.
  std::optional<Span> gold() const;
  // The gold answers' spans follow. One that a replacement cuts into grows to hold it.
  void edit_passage(const std::vector<Replacement>& replacements);
  void rewrite(const Rewriter& rewriter, Rewritten in);
};

// Each leaves a question that it does not apply to as it is.
using ProbeEdit = void(ProbedQuestion& probed);
ProbeEdit add_typos, lower_case, cut_question;           // word_edits.cpp
ProbeEdit swap_names, add_distractor;                    // name_edits.cpp
ProbeEdit move_answer_sentence, remove_answer_sentence;  // sentence_edits.cpp

// Throws InputError if the rule cannot be applied.
Rewriter rewriter_of(const RewriteRule& rule);

}  // namespace outspan
