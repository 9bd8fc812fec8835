#include <cmath>
#include "core/base/hash.h"
#include "core/data/read.h"
#include "core/data/subset.h"
#include "core/data/write.h"
#include "core/experiment/steps/step_files.h"
#include "core/experiment/steps/steps.h"

namespace outspan {
namespace {

// One seed for every split, so that all models and seeds are selected on the same questions.
constexpr std::uint64_t split_seed = 0;

std::string name_of_questions(const Path& steps, const StepId& id) {
  const Spec spec = load_spec(steps, id);
  const auto* data = std::get_if<DataSpec>(&spec);
  return data ? data->name : name_of_questions(steps, needs_of(spec).front());
}

}  // namespace

Dataset load_questions(const Path& steps, const StepId& id) {
  Dataset dataset = read_dataset(data_file(steps, id));
  dataset.name = name_of_questions(steps, id);
  return dataset;
}

void copy_data_in(const DataSpec& spec, const Path& steps, const StepId& id, const Reporter& reporter) {
  const Dataset dataset = read_dataset(spec.path, reporter, spec.options.value_or(DatasetOptions()));
  if (sha256_of_file(spec.path) != spec.contents) {
    throw InputError(strf("{} changed while the experiment was being planned; start it again.", spec.path));
  }
  write_squad(data_file(steps, id), dataset);
}

void execute(const DataSpec& spec, const StepContext& context) {
  copy_data_in(spec, context.steps, context.id, context.reporter);
}

void execute(const SplitSpec& spec, const StepContext& context) {
  const Dataset whole = load_questions(context.steps, spec.data);
  const Path file = data_file(context.steps, context.id);
  if (spec.part == SplitPart::share) return write_squad(file, take_share(whole, spec.share, split_seed));
  const auto folds = static_cast<int>(std::lround(1 / spec.share));
  const Carved parts =
      spec.fold ? carve_fold(whole, *spec.fold, folds, split_seed) : carve(whole, spec.share, split_seed);
  if (parts.held_out.questions.empty()) {
    throw InputError(strf("{} has one passage, so none can be carved out; add data, or set \"select\".", whole.name));
  }
  write_squad(file, spec.part == SplitPart::kept ? parts.kept : parts.held_out);
}

void execute(const AugmentSpec& spec, const StepContext& context) {
  const Dataset source = load_questions(context.steps, spec.data);
  write_squad(data_file(context.steps, context.id), context.engine.augment(source, spec.settings, context.reporter));
}

}  // namespace outspan
