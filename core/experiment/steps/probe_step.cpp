#include "core/data/probe/probes.h"
#include "core/data/write.h"
#include "core/experiment/steps/step_files.h"
#include "core/experiment/steps/steps.h"

namespace outspan {

void execute(const ProbeSpec& spec, const StepContext& context) {
  const Dataset source = load_questions(context.steps, spec.data);
  Dataset edited = probe_dataset(source, spec.probe);
  // A file cannot be empty. A question that names no source stands for none, and is never reported.
  if (edited.questions.empty()) edited = {source.name, {{.text = "None."}}, {{.id = "none", .text = "None?"}}};
  write_squad(data_file(context.steps, context.id), edited);
}

}  // namespace outspan
