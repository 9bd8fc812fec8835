#include "core/data/probe/probes.h"
#include "core/data/write.h"
#include "core/experiment/steps/step_files.h"
#include "core/experiment/steps/steps.h"

namespace outspan {

void execute(const ProbeSpec& spec, const StepContext& context) {
  write_squad(data_file(context.steps, context.id),
              probe_dataset(load_questions(context.steps, spec.data), spec.probe));
}

}  // namespace outspan
