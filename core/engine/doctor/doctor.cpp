#include "core/engine/doctor/doctor.h"

#include "core/engine/doctor/checks.h"
#include "core/engine/out_of_memory.h"

namespace outspan {
namespace {

CheckResult run_check(const std::string& name, const std::function<void(Findings&)>& check) {
  Findings findings;
  try {
    check(findings);
  } catch (const std::exception& error) {
    findings.require(false, first_line_of(error));
  }
  return {name, findings.passed(), findings.text()};
}

}  // namespace

std::optional<double> examine(const std::string& device_name, const std::function<void(const CheckResult&)>& tell) {
  const Device device = choose_device(device_name);
  std::optional<Patient> patient;
  const auto check = [&](const std::string& name, const std::function<void(const Patient&, Findings&)>& work) {
    tell(run_check(name, [&](Findings& findings) { work(patient ? *patient : patient.emplace(device), findings); }));
  };
  for (const std::string& name : names_of(Method{})) {
    check(name, [&](const Patient& it, Findings& findings) { check_method(it, named<Method>(name), findings); });
  }
  for (const Family& family : families) {
    check(family.title, [&](const Patient& it, Findings& findings) { check_family(it, family, findings); });
  }
  check("prediction", check_prediction);
  check("translation", check_translation);
  check("dropout", check_dropout);
  check("second-order dropout", check_second_order_dropout);
  check("resume", check_resume);
  check("full device", check_full_device);
  patient.reset();

  std::optional<double> rate;
  tell(run_check("speed", [&](Findings& findings) { rate = time_updates(device, findings); }));
  return rate;
}

}  // namespace outspan
