#include <iostream>

#include "app/command.h"
#include "app/options.h"
#include "app/terminal.h"
#include "core/analysis/io/prediction_file.h"
#include "core/base/interrupt.h"
#include "core/data/documents.h"
#include "core/engine/torch_engine.h"
#include "core/experiment/steps/step_files.h"
#include "core/experiment/steps/steps.h"
#include "core/store/answers/explanations.h"
#include "core/store/runs/monitor.h"
#include "core/store/search/document_search.h"
#include "core/text/offsets.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

struct ExplainOptions {
  std::string model;
  Query query{.settings = DocumentQuestion().settings};  // so that it explains what `ask` answers
  Path file;
  std::string answer;
  std::string over;
  std::string workspace;
  std::string split;
  std::string device = "auto";
  bool json = false;
};

std::optional<Span> place_of(const std::string& text, const std::string& passage, const char* option) {
  if (text.empty()) return std::nullopt;
  const std::size_t begin = passage.find(text);
  if (begin == std::string::npos) throw InputError(strf("{}: '{}' is not in the text; copy it exactly.", option, text));
  return span_between(begin, begin + text.size());
}

void print_words(const char* title, std::vector<WordWeight> words, std::string_view text) {
  constexpr std::size_t most = 10;
  std::ranges::stable_sort(words, std::greater(), [](const WordWeight& word) { return std::abs(word.weight); });
  words.resize(std::min(most, words.size()));
  const Offsets offsets(text);
  std::cout << '\n' << title << '\n';
  for (const WordWeight& word : words) {
    std::cout << strf("{:+8.3f}  {} (at {})\n", word.weight, printable(word.span.of(text)),
                      offsets.code_point_of_byte(word.span.begin));
  }
}

void explain_file(ExplainOptions& options, Engine& engine) {
  Query& query = options.query;
  if (trimmed(query.question).empty() || options.file.empty())
    throw InputError("Give a --question and a FILE, or a --workspace.");
  utf8_text(query.question, "--question");
  const std::string original = read_user_document(options.file == "-" ? "/dev/stdin" : options.file);
  if (trimmed(original).empty())
    throw InputError(strf("{} is empty; name a file that holds the passage.", options.file.string()));
  const LfText passage(original);
  query.passage = passage.text();
  const ExplainTarget target{place_of(options.answer, query.passage, "--answer"),
                             place_of(options.over, query.passage, "--over")};
  Explanation explanation = engine.explain(options.model, query, target, terminal());
  explanation.answer = passage.in_original(explanation.answer);
  if (explanation.over) explanation.over = passage.in_original(*explanation.over);
  for (WordWeight& word : explanation.passage) word.span = passage.in_original(word.span);
  clear_progress();
  if (options.json) return print_json(explanation_to_json(explanation, query.question, original));
  std::cout << "Answer: " << (explanation.answer.size() > 0 ? printable(explanation.answer.of(original)) : "none")
            << '\n';
  print_words("The question's weightiest words; below 0, they speak against the answer:", explanation.question,
              query.question);
  print_words("The passage's:", explanation.passage, original);
}

void explain_result(const Workspace& workspace, const Result& result, Engine& engine) {
  const StepId& step = result.planned->answers;
  const std::optional<std::string> model = model_of(workspace.steps(), step);
  if (!model)
    throw InputError(
        strf("{} is a vote, or its weights are not in the workspace; name another model.", result.planned->label()));
  const Dataset dataset = load_questions(workspace.steps(), result.data->id);
  const Predictions predictions = load_best_predictions(result.predictions_file(workspace), dataset);
  for (std::int64_t i = 0; i < std::ssize(predictions); ++i) {
    terminal().progress({"Explaining " + dataset.name, i, std::ssize(predictions)});
    const Question& question = dataset.questions[i];
    const Query query{question.text, dataset.passage_of(question),
                      std::get<PredictSpec>(load_spec(workspace.steps(), step)).settings};
    const ExplainTarget target{predictions[i].candidates.at(0).span.value_or(Span{})};
    if (!kept_explanation(workspace, step, query, target))
      keep_explanation(workspace, step, query, engine.explain(*model, query, target, {}));
  }
}

void explain_workspace(const ExplainOptions& options, Engine& engine) {
  const Workspace workspace = Workspace::open(options.workspace);
  const auto snapshot = Monitor(workspace).refresh();
  catch_interrupts();
  std::int64_t datasets = 0;
  for (const Result& result : snapshot->results) {
    if (result.planned->label() != options.model || (!options.split.empty() && result.data->split != options.split))
      continue;
    explain_result(workspace, result, engine);
    ++datasets;
  }
  if (datasets == 0)
    throw InputError(strf("'{}' has no answers there; outspan results lists the models and splits.", options.model));
  terminal().note("Compare now shows these explanations at once.");
}

void add_explain(CLI::App& program) {
  const auto options = std::make_shared<ExplainOptions>();
  CLI::App& command = *program.add_subcommand("explain", "Weigh each word by its effect on a model's answer");
  command.add_option("FILE", options->file, "A text file that holds the passage; - is standard input")->default_str("");
  command.add_option("--model", options->model, "Hub name or folder; with --workspace, a model's name there")
      ->type_name("MODEL")
      ->required();
  command.add_option("-q,--question", options->query.question, "What to ask");
  command.add_option("--answer", options->answer, "Explain this text's first occurrence, not the model's best answer");
  command.add_option("--over", options->over, "Explain the answer's lead over this text, such as the gold answer");
  command
      .add_option("--workspace", options->workspace, "Explain every answer of a model in this workspace, for Compare")
      ->type_name("DIR")
      ->excludes("FILE", "--question", "--answer", "--over");
  command.add_option("--split", options->split, "Only those to this split")->needs("--workspace");
  add_fields(command, options->query.settings, {"candidates", "quantize"});
  command.add_option("--device", options->device, "auto, cpu, cuda or cuda:N");
  command.add_flag("--json", options->json, "Print every word's weight as JSON");
  command.callback([options] {
    const auto engine = make_engine(options->device, Untrained::refuse);
    options->workspace.empty() ? explain_file(*options, *engine) : explain_workspace(*options, *engine);
  });
}

const bool explain_added = register_command(34, add_explain);

}  // namespace

}  // namespace outspan
