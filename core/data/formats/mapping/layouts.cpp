#include "core/data/formats/mapping/layouts.h"

namespace outspan {

const std::vector<DataLayout>& known_layouts() {
  static const RolePaths prodigy{.answer = {"spans"}, .verdict = {"answer"}};
  static const std::vector<DataLayout> layouts = {
      {"Label Studio",
       {{"data"}, {"annotations", "completions"}},
       {.answer = {"annotations", "completions"}, .id = {"id"}}},
      {"Prodigy", {{"_input_hash", "_task_hash", "_view_id"}}, prodigy},
      {"Prodigy", {{"answer=accept", "answer=reject", "answer=ignore"}, {"spans", "text"}}, prodigy},
      {"Argilla",
       {{"answer.responses", "answers.responses"}},
       {.answer = {"answer.responses", "answers.responses"},
        .id = {"id"},
        .verdict = {"answer.responses.status", "answers.responses.status"}}},
      {"Argilla", {{"fields"}, {"responses"}}, {.answer = {"responses.answer", "responses.answers"}, .id = {"id"}}},
      {"Haystack",
       {{"context", "passage", "paragraph"}, {"text"}, {"answer_start", "start"}},
       {.answer = {"answer", "answers", "answer_text", "text"}}},
      {"doccano",
       {{"text", "data"}, {"label", "labels", "entities", "annotations"}},
       {.passage = {"context", "passage", "text", "data"}, .id = {"id"}, .spans = {"entities"}}},
      {"NewsQA", {{"answer_char_ranges"}}, {.start = {"answer_char_ranges"}}, "None"},
      {"NewsQA", {{"storyId"}, {"questions"}}, {.question = {"q"}, .answer = {"consensus"}}},
      {"SubjQA",
       {{"human_ans_spans"}},
       {.answer = {"human_ans_spans"}, .start = {"human_ans_indices"}, .id = {"q_reviews_id"}},
       "ANSWERNOTFOUND"},
      {"CMRC", {{"context_text"}}, {.id = {"query_id"}}},
  };
  return layouts;
}

const RolePaths& first_release_paths(bool json) {
  static const RolePaths of_json{.passage = {"context", "passage"},
                                 .question = {"question"},
                                 .answer = {"answers", "answer", "answer_text"},
                                 .start = {"answer_start"},
                                 .id = {"qid", "id"},
                                 .title = {"title"},
                                 .unanswerable = {"is_impossible"},
                                 .detected = {"detected_answers"},
                                 .source_id = {"source_id"},
                                 .order = {"file_order"},
                                 .label_sources = {"label_sources"}};
  static const RolePaths of_tables{
      .passage = {"context", "passage", "paragraph"},
      .question = {"question", "query"},
      .answer = {"answer", "answers", "answer_text", "answers.text", "gold_answer", "gold"},
      .start = {"answer_start", "answers.answer_start", "start", "offset", "answer_offset"},
      .id = {"id", "qid", "question_id"},
      .title = {"title"},
      .unanswerable = {"is_impossible", "unanswerable"}};
  return json ? of_json : of_tables;
}

const RolePaths& later_paths() {
  static const RolePaths paths{
      .passage = {"paragraph", "context_text", "passage_text", "paragraph_text", "story_text", "review", "text"},
      .question = {"query", "question_text", "query_text"},
      .answer = {"answers.text", "answer.text", "answer_texts", "answers_text", "gold_answer", "gold_answers", "gold",
                 "golden_answers", "orig_answer_text", "ground_truth", "ground_truths", "reference_answer"},
      .start = {"answers.answer_start",
                "answer.answer_start",
                "answers.start",
                "answer.start",
                "answer_starts",
                "answers_start",
                "answer_offset",
                "answer_begin",
                "answer_start_char",
                "answer_start_index",
                "answer_start_idx",
                "answer_start_position",
                "answer_start_offset",
                "answer_char_start",
                "start_char",
                "char_start",
                "start_character",
                "span_start",
                "start",
                "offset",
                "begin",
                "start_offset",
                "start_index",
                "start_idx",
                "start_position",
                "start_pos"},
      .end = {"answer_end", "answers.answer_end", "answer.answer_end", "answers.end", "answer.end", "answer_ends",
              "answer_end_char", "answer_end_index", "answer_end_idx", "answer_end_position", "answer_end_offset",
              "answer_char_end", "end_char", "char_end", "end_character", "span_end"},
      .unanswerable = {"unanswerable", "is_unanswerable", "impossible", "no_answer"},
      .spans = {"answer_span", "answer_spans", "span", "spans", "label", "labels", "annotation", "annotations"},
      .detected = {"detected_answers"}};
  return paths;
}

Names usual_paths(Names RolePaths::* role) {
  Names names = first_release_paths(/*json=*/false).*role;
  names.insert(names.end(), (later_paths().*role).begin(), (later_paths().*role).end());
  return names;
}

}  // namespace outspan
