#include <iostream>

#include "app/abstention.h"
#include "app/command.h"
#include "app/options.h"
#include "app/terminal.h"
#include "core/engine/torch_engine.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

struct ServeOptions {
  std::string model;
  PredictSettings settings{.candidates = 5};
  Abstention abstention;
  std::string device = "auto";
};

Json reply_to(const Json& line, const ServeOptions& options, Engine& engine, const Reporter& reporter) {
  const Query query = query_from_json(line, options.settings);
  if (line.contains("explain")) {
    const ExplainTarget target = target_from_json(line["explain"], query.passage);
    return explanation_to_json(engine.explain(options.model, query, target, reporter), query.question, query.passage);
  }
  Prediction prediction = engine.predict(options.model, query.dataset(), query.settings, reporter).front();
  const bool abstains = options.abstention.abstains(prediction);
  std::erase_if(prediction.candidates,
                [&](const Candidate& it) { return options.abstention.abstains(Prediction{{it}}); });
  Json reply = answers_to_json(prediction, query);
  for (Json& answer : reply["answers"]) {
    if (options.abstention.calibrated())
      answer["confidence"] = options.abstention.confidence(answer["probability"].get<double>());
  }
  if (abstains) reply["abstained"] = true;
  return reply;
}

void serve(const ServeOptions& options) {
  const auto engine = make_engine(options.device, Untrained::refuse);
  // A model that cannot be loaded ends the program at once, and the first real question finds it warm.
  engine->predict(options.model, Query{"Who?", "Nobody."}.dataset(), options.settings, terminal());
  clear_progress();
  std::size_t number = 0;
  for (std::string text; std::getline(std::cin, text);) {
    ++number;
    if (trimmed(text).empty()) continue;
    Json reply{{"id", nullptr}};
    try {
      const Json line = parse_json(text, strf("Input line {}", number));
      if (line.is_object() && line.contains("id")) reply["id"] = line["id"];
      reply.update(reply_to(line, options, *engine, {}));
    } catch (const std::exception& error) {
      reply["error"] = error.what();
    }
    std::cout << reply.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
    if (!std::cout.flush()) return;
  }
}

void add_serve(CLI::App& program) {
  const auto options = std::make_shared<ServeOptions>();
  CLI::App& command =
      *program.add_subcommand("serve", "Keep a model loaded, and answer lines of JSON from standard input");
  command.add_option("--model", options->model, "Hub name or folder")->type_name("MODEL")->required();
  options->abstention.add_options(command);
  add_fields(command, options->settings);
  command.add_option("--device", options->device, "auto, cpu, cuda or cuda:N");
  command.footer("Each line {id, question, passage} gets one line {id, answers} or {id, error}. No port is opened.");
  command.callback([options] { serve(*options); });
}

const bool serve_added = register_command(23, add_serve);

}  // namespace

}  // namespace outspan
