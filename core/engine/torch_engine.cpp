#include "core/engine/torch_engine.h"

#include <future>

#include "core/base/install.h"
#include "core/base/process.h"
#include "core/data/augment/augment_words.h"
#include "core/data/augment/generate.h"
#include "core/engine/cuda/runtime.h"
#include "core/engine/inference/explainer.h"
#include "core/engine/inference/readings.h"
#include "core/engine/out_of_memory.h"
#include "core/engine/training/trainer.h"
#include "core/engine/translation/back_translation.h"
#include "core/model/weight_files.h"

namespace outspan {
namespace {

class TorchEngine : public Engine {
 public:
  TorchEngine(std::string name, Untrained untrained) : name_(std::move(name)), untrained_(untrained) {}

  std::string device() override { return device_for({}); }

  std::string device_for(const PredictSettings& settings) override {
    return describe(loaded_ ? for_width(chosen(), loaded_->config.width) : chosen(), settings.quantize);
  }

  TrainOutcome train(const TrainJob& job, const Reporter& reporter) override {
    unload();
    return must_fit("Training " + job.model, "choose a smaller model or less data",
                    [&] { return train_model(job, chosen(reporter), reporter); });
  }

  Predictions predict(const std::string& name, const Dataset& dataset, const PredictSettings& settings,
                      const Reporter& reporter) override {
    const Model& model = load(name, reporter);
    Network network(model.config, chosen());
    if (chosen().card) network.piece_tokens = answering_piece(*chosen().card, footprint_of(model.config));
    kept_.model = strf("{} {}", model.folder.string(), loaded_stamp_.time_since_epoch().count());
    return answer_in_readings(network, model, dataset, settings, reporter, kept_);
  }

  Explanation explain(const std::string& name, const Query& query, const ExplainTarget& target,
                      const Reporter& reporter) override {
    const auto best = [&] { return predict(name, query.dataset(), query.settings, reporter)[0].candidates[0].span; };
    const Span answer = target.answer ? *target.answer : best().value_or(Span{});
    const Model& model = load(name, reporter);
    Network network(model.config, chosen());
    return explain_answer(network, model, query, answer, target.over, reporter);
  }

  void average(const std::vector<std::string>& models, const Path& folder, const Reporter& reporter) override {
    unload();
    must_fit("Averaging, which holds two models at once,", "let the models vote instead", [&] {
      const Model mean = average_models(models, reporter);
      save_model(mean, mean.weights, folder);
    });
  }

  Dataset augment(const Dataset& dataset, const AugmentSettings& settings, const Reporter& reporter) override {
    if (settings.method == Augmentation::questions) return generate_questions(dataset, settings);
    if (settings.method != Augmentation::back_translation) return augment_words(dataset, settings, reporter);
    unload();
    return back_translate(dataset, settings, chosen(reporter).place, reporter);
  }

 private:
  void unload() {
    loaded_.reset();
    kept_.copied.clear();
    kept_.copy.clear();
  }

  const Device& chosen() {
    if (!device_) device_ = choose_device(name_);
    return *device_;
  }

  // The first work that uses the device hears why it is not a GPU.
  const Device& chosen(const Reporter& reporter) {
    if (chosen().fell_back && !std::exchange(explained_, true)) reporter.warn(chosen().why_cpu);
    return chosen();
  }

  // A model usually answers several datasets in a row, so the last one stays loaded while its file is unchanged.
  const Model& load(const std::string& name, const Reporter& reporter) {
    const auto stamp = [&] {
      std::error_code gone;
      auto latest = fs::file_time_type::min();
      for (const std::string& file : weight_file_names(loaded_->folder)) {
        latest = std::max(latest, fs::last_write_time(loaded_->folder / file, gone));
      }
      return latest;
    };
    if (loaded_ && loaded_->name == name && stamp() == loaded_stamp_) return *loaded_;
    const at::Device place = chosen(reporter).place;
    unload();
    loaded_ =
        must_fit("The model " + name, "choose a smaller one", [&] { return answering_model(name, place, reporter); });
    loaded_stamp_ = stamp();
    return *loaded_;
  }

  Model answering_model(const std::string& name, at::Device place, const Reporter& reporter) const {
    Model model = load_model(name, reporter, Loading::map);
    remove_head(model, Part::mlm_head);
    if (!model.has(Part::qa_head)) {
      if (untrained_ == Untrained::refuse) {
        throw InputError(
            strf("{} has no question-answering head; train it first, or name a model that has one.", name));
      }
      add_head(model, Part::qa_head, TrainSettings{}.seed);
      reporter.warn(strf("{} has no question-answering head, so its answers are random until it is trained.", name));
    }
    model.weights = moved_to(model.weights, place);
    return model;
  }

  std::string name_;
  Untrained untrained_;
  std::optional<Device> device_;
  bool explained_ = false;
  std::optional<Model> loaded_;
  fs::file_time_type loaded_stamp_;
  KeptLogits kept_;
};

}  // namespace

std::unique_ptr<Engine> make_engine(const std::string& device, Untrained untrained) {
  return std::make_unique<TorchEngine>(device, untrained);
}

Names device_names(const std::string& choice) {
  const int cards = choice == "auto" || choice == "cuda" ? static_cast<int>(cuda_facts().cards.size()) : 0;
  if (cards < 2) return {choice};
  // Each card is tried by a process of its own. A context would keep some of the card's memory for as long as this
  // process lives, and on a cluster it may lock out the process that is to use the card.
  std::vector<std::future<ProcessResult>> trials;
  trials.reserve(cards);
  for (int card = 0; card < cards; ++card) {
    const Names command{outspan_program(), "work", "--show-device", "--device", strf("cuda:{}", card)};
    trials.push_back(std::async(std::launch::async, run_process, command));
  }
  Names names;
  for (int card = 0; card < cards; ++card) {
    if (trials[card].get().status == 0) names.push_back(strf("cuda:{}", card));
  }
  return names.empty() ? Names{choice} : names;
}

}  // namespace outspan
