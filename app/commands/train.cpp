#include <iostream>

#include "app/data_input.h"
#include "app/options.h"
#include "app/teachers.h"
#include "app/terminal.h"
#include "core/base/interrupt.h"
#include "core/engine/torch_engine.h"
#include "core/experiment/answering.h"
#include "core/experiment/steps/events.h"

namespace outspan {
namespace {

struct Options {
  TrainJob job;
  std::vector<Path> data;
  std::vector<Path> evaluate;
  std::vector<Path> select;
  Names teachers;
  Quantize teacher_quantize = Quantize::none;
  std::string device = "auto";
};

void add_evaluations(TrainJob& job, const std::vector<Path>& paths, bool selects) {
  if (paths.empty()) return;
  for (Dataset& dataset : read_data(paths)) {
    std::string key = (selects ? "select-" : "") + dataset.name;
    std::ranges::replace(key, '/', '-');
    while (std::ranges::count(job.evaluations, key, &Evaluation::key) > 0) key += '+';
    job.evaluations.push_back({key, std::move(dataset), selects});
  }
}

void print_outcome(const Path& folder, TrainOutcome outcome) {
  clear_progress();
  for (const Evaluated& result : read_history(folder).evaluations) {
    const std::string scores =
        result.f1 ? strf("EM {:6.2f}  F1 {:6.2f}", *result.em, *result.f1) : result.metrics.text();
    if (scores.empty()) continue;
    std::cout << strf("update {:<7} {}  {}\n", result.update, scores, result.data);
  }
  std::cout << strf("{} holds the model after update {} of {}.\n", folder.string(), outcome.kept_update,
                    outcome.updates);
}

void train(Options& options) {
  TrainJob& job = options.job;
  const auto engine = make_engine(options.device);
  job.data = read_data(options.data);
  add_evaluations(job, options.evaluate, false);
  add_evaluations(job, options.select, true);
  job.predict.max_length = job.settings.max_length;
  job.predict.overlap = job.settings.overlap;
  for (const Evaluation& evaluation : job.evaluations) {
    const std::string note = no_answer_note(job.predict, evaluation.dataset);
    if (!note.empty() && facts_of(job.settings.method).answers_questions()) terminal().note(note);
  }
  catch_interrupts();
  add_lessons(job, options.teachers, options.teacher_quantize, options.device);
  print_outcome(job.folder, engine->train(job, terminal()));
}

void add_train(CLI::App& program) {
  const auto options = std::make_shared<Options>();
  TrainJob& job = options->job;
  job.model = "distilbert/distilbert-base-uncased";
  CLI::App& command = *program.add_subcommand("train", "Train a model; run again, it resumes");
  command.add_option("--model", job.model, "Hub name or folder of the model to start from")->type_name("MODEL");
  const auto add_data = [&](const char* flag, std::vector<Path>& paths, const char* help) {
    return command.add_option(flag, paths, help)->type_name("DATA")->default_str("");
  };
  add_data("--data", options->data, "Files, or folders of files, to train on")->required();
  add_data("--eval", options->evaluate, "Data to score at the start, at intervals and at the end");
  add_data("--select", options->select, "Data whose best score chooses the weights to keep (default: the last)");
  command.add_option("-o,--output", job.folder, "Folder for the model, its log and its checkpoints")
      ->type_name("DIR")
      ->default_str("")
      ->required();
  command.add_option("--teacher", options->teachers, "Distillation: the models whose answers are learnt")
      ->type_name("MODEL")
      ->default_str("");
  add_choice(command, "--teacher-quantize", options->teacher_quantize, "Distillation: int8 teaches faster on a CPU");
  add_fields(command, job.settings);
  add_fields(command, job.predict, {"max_length", "overlap", "readings"});
  command.add_option("--checkpoint-every", job.checkpoint_every, "Updates between checkpoints (default: 5 minutes)")
      ->check(CLI::Range(1, 1'000'000'000).description(""));
  command.add_option("--device", options->device, "auto, cpu, cuda or cuda:N");
  command.footer("Example: outspan train --data train.json --eval val.json --epochs 2 -o models/first");
  add_data_options(command);
  command.callback([options] { train(*options); });
}

const bool train_added = register_command(20, add_train);

}  // namespace
}  // namespace outspan
