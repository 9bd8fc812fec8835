#include "app/abstention.h"

namespace outspan {

void Abstention::add_options(CLI::App& command) {
  command.add_option("--min-confidence", least_, "Give no answer whose confidence is below this, from 0 to 1")
      ->check(CLI::Range(0.0, 1.0).description(""));
  command
      .add_option_function<std::string>(
          "--calibration", [this](const std::string& file) { calibration_ = read_calibration(file); },
          "From calibrate -o: turns probabilities into confidences, and abstains below its threshold")
      ->type_name("FILE");
}

bool Abstention::abstains(double probability) const {
  if (least_) return confidence(probability) < *least_;
  return calibration_ && probability < calibration_->threshold;
}

bool Abstention::abstains(const Prediction& prediction) const {
  const std::optional<double> probability = confidence_of(prediction, {});
  return probability && abstains(*probability);
}

}  // namespace outspan
