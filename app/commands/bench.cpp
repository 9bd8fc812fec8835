#include <iostream>

#include "app/data_input.h"
#include "app/options.h"
#include "app/terminal.h"
#include "core/engine/speed.h"

namespace outspan {
namespace {

struct Options {
  SpeedJob job{"distilbert/distilbert-base-uncased"};
  std::vector<Path> data;
  bool json = false;
};

void bench(Options& options) {
  options.job.data = read_data(options.data);
  const Speed speed = measure_speed(options.job, terminal());
  clear_progress();
  if (options.json) {
    return print_json({{"train_tokens_per_s", speed.train_tokens_per_s},
                       {"predict_tokens_per_s", speed.predict_tokens_per_s},
                       {"updates_per_s", speed.updates_per_s},
                       {"memory_bytes", speed.memory},
                       {"device", speed.device}});
  }
  std::cout << strf("Device      {}\nTraining    {:.0f} tokens/s, {:.2f} updates/s, {}\nPrediction  {:.0f} tokens/s\n",
                    speed.device, speed.train_tokens_per_s, speed.updates_per_s,
                    size_text(static_cast<double>(speed.memory)), speed.predict_tokens_per_s);
}

void add_bench(CLI::App& program) {
  const auto options = std::make_shared<Options>();
  SpeedJob& job = options->job;
  CLI::App& command =
      *program.add_subcommand("bench", "Measure training and prediction speed, in real tokens a second");
  command.add_option("DATA", options->data, "Files, or folders of files")->default_str("")->required();
  command.add_option("--model", job.model, "Hub name or folder")->type_name("MODEL");
  const auto count = CLI::Range(1, 1'000'000).description("");
  command.add_option("--updates", job.updates, "Updates to time, after warming up")->check(count);
  command.add_option("--questions", job.questions, "About how many questions to answer")->check(count);
  add_fields(command, job.settings, {"epochs", "steps", "eval_every", "warmup", "decay"});
  add_fields(command, job.predict,
             {"decoder", "max_length", "overlap", "candidates", "max_answer_tokens", "no_answer", "no_answer_threshold",
              "readings", "spacing"});
  command.add_option("--device", job.device, "auto, cpu, cuda or cuda:N");
  command.add_flag("--json", options->json, "Print JSON");
  add_data_options(command);
  command.callback([options] { bench(*options); });
}

const bool bench_added = register_command(50, add_bench);

}  // namespace
}  // namespace outspan
