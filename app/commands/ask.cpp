#include <unistd.h>
#include <iostream>

#include "app/abstention.h"
#include "app/command.h"
#include "app/options.h"
#include "app/terminal.h"
#include "core/data/documents.h"
#include "core/engine/torch_engine.h"
#include "core/model/hub/hub.h"
#include "core/store/search/document_search.h"
#include "core/text/offsets.h"

namespace outspan {
namespace {

struct AskOptions {
  DocumentQuestion asked;
  std::vector<Path> paths;
  bool all = false;
  Abstention abstention;
  std::string device = "auto";
  bool json = false;
};

const Path standard_input = "/dev/stdin";

std::vector<Path> files_of(std::vector<Path> paths) {
  if (paths.empty() && isatty(STDIN_FILENO))
    throw InputError("There is nothing to read; name a file or a folder, or pipe text in.");
  if (paths.empty()) paths = {"-"};
  std::ranges::replace(paths, Path("-"), standard_input);
  return list_documents(paths, terminal());
}

std::string on_one_line(std::string text) {
  std::erase(text, '\r');
  std::ranges::replace(text, '\n', ' ');
  return printable(text);
}

void ask(AskOptions& options) {
  DocumentQuestion& asked = options.asked;
  utf8_text(asked.question, "--question");
  asked.files = files_of(options.paths);
  if (options.all) asked.most_passages.reset();
  trust_cached_models();  // asking the Hub for a newer commit would take as long as the answer
  DocumentAnswers found = ask_documents(asked, *make_engine(options.device, Untrained::refuse), terminal());
  std::erase_if(found.answers, [&](const DocumentAnswer& it) { return options.abstention.abstains(it.probability); });
  clear_progress();
  Json answers = Json::array();
  for (const DocumentAnswer& answer : found.answers) {
    const std::string file = asked.files[answer.file] == standard_input ? "-" : asked.files[answer.file].string();
    const double confidence = options.abstention.confidence(answer.probability);
    answers.push_back({{"file", file},
                       {"text", answer.text},
                       {"start", answer.start},
                       {"end", answer.end},
                       {"probability", answer.probability},
                       {"line", answer.line},
                       {"sentence", answer.sentence}});
    if (options.abstention.calibrated()) answers.back()["confidence"] = confidence;
    if (options.json) continue;
    std::cout << strf("{:5.1f}%  {}\n        {}:{}, characters {} to {}\n        {}\n", 100 * confidence,
                      on_one_line(answer.text), printable(file), answer.line, answer.start, answer.end,
                      on_one_line(answer.sentence));
  }
  if (options.json) {
    print_json({{"answers", answers}, {"passages", found.passages}, {"passages_read", found.passages_read}});
  } else if (answers.empty()) {
    std::cout << "No answer: the model found none that it is sure enough of.\n";
  }
}

void add_ask(CLI::App& program) {
  const auto options = std::make_shared<AskOptions>();
  DocumentQuestion& asked = options->asked;
  CLI::App& command = *program.add_subcommand("ask", "Answer a question from text and Markdown files");
  command.add_option("FILE", options->paths, "Files, or folders of them; - or none is standard input")->default_str("");
  command.add_option("--model", asked.model, "Hub name or folder")->type_name("MODEL")->required();
  command.add_option("-q,--question", asked.question, "What to ask")->required();
  command.add_option("--answers", asked.answers, "How many to give")->check(CLI::Range(1, 400).description(""));
  command
      .add_option("--passages", asked.most_passages, "Of more passages than this, read only so many, the best by BM25")
      ->check(CLI::Range(1, 1'000'000'000).description(""))
      ->default_str(std::to_string(asked.most_passages.value_or(0)));
  command.add_flag("--all", options->all, "Read every passage")->excludes("--passages");
  options->abstention.add_options(command);
  add_fields(command, asked.settings, {"candidates"});
  command.add_option("--device", options->device, "auto, cpu, cuda or cuda:N");
  command.add_flag("--json", options->json, "Print JSON");
  command.footer(R"(Example: outspan ask --model deepset/tinyroberta-squad2 --question "Who signed it?" letters/)");
  command.callback([options] { ask(*options); });
}

const bool ask_added = register_command(22, add_ask);

}  // namespace

}  // namespace outspan
