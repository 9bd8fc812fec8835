#pragma once

#include "core/engine/doctor/specimen.h"
#include "core/engine/network.h"

// Each check does some work on the device, and again in the plain way: in fp32 on the CPU, with ordinary operations.

namespace outspan {

// What a check has measured. It has failed once any measure is beyond its limit, or any fast path has given way.
class Findings {
 public:
  Findings();
  Findings(const Findings&) = delete;

  // NaN is beyond every limit.
  void measure(const std::string& what, double value, double limit);
  void require(bool holds, const std::string& otherwise);
  void note(const std::string& text) { parts_.push_back(text); }

  bool passed() const { return passed_; }
  std::string text() const;

  Reporter reporter;  // its warnings are failures

 private:
  bool passed_ = true;
  Names parts_;
};

// The device under examination, and what it is given to work on.
struct Patient {
  explicit Patient(const Device& device);

  Device device;
  std::vector<Device> precisions;  // the device as it is, and in fp32, to which answering may fall back
  Specimen specimen{Specimen::small};
  std::vector<Dataset> data{random_questions(24, 20, 100)};
};

void check_method(const Patient& patient, Method method, Findings& findings);
void check_family(const Patient& patient, const Family& family, Findings& findings);
void check_resume(const Patient& patient, Findings& findings);
void check_dropout(const Patient& patient, Findings& findings);
void check_second_order_dropout(const Patient& patient, Findings& findings);
void check_full_device(const Patient& patient, Findings& findings);
void check_prediction(const Patient& patient, Findings& findings);
void check_translation(const Patient& patient, Findings& findings);

// Updates a second at batch 16, for a model of DistilBERT's size.
double time_updates(const Device& device, Findings& findings);

// The relative error that rounding may leave in a gradient or in logits.
double tolerance_of(const Device& device);

Network plain_network(const EncoderConfig& config);

// With a loss scale in fp16, which would otherwise lose the faintest gradients.
Network scaled(Network network);

// The QA loss of one batch, and the gradient of `objective`, which includes that loss, on one network.
struct LossAndGradient {
  LossAndGradient(Network& network, const Weights& weights, const Batch& batch, const DropoutRates& rates,
                  std::uint64_t seed, const Reporter& reporter, const Objective& objective = {&span_loss});

  double loss = 0;
  Weights gradient;
};

Batch windows_of(const Dataset& dataset, const Model& model);

// Over all the tensors together.
double length_of(const Weights& weights);

// a + scale × b, on a's device.
Weights plus(const Weights& a, const Weights& b, double scale);

// The largest relative error of any tensor. One that is nearly zero is measured against a hundredth of the whole.
double relative_error(const Weights& found, const Weights& wanted);

}  // namespace outspan
