#include "core/analysis/trust/calibration.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/base/json.h"
#include "core/data/formats/records.h"

namespace outspan {
namespace {

constexpr std::string_view format_name = "outspan-calibration";
constexpr int format_version = 1;

// Nearer to 1 than any float below 1 is, so that no two probabilities near 1 get the same log-odds.
constexpr double nearly_zero = 1e-8;

double number_in(const Json& json, const char* key, const Path& file) {
  const auto found = json.find(key);
  if (found == json.end() || !found->is_number())
    throw InputError(strf("{} has no number for '{}'; correct it, or calibrate again.", file.string(), key));
  return found->get<double>();
}

}  // namespace

double Calibration::confidence(double probability) const {
  if (temperature == 1 && bias == 0) return probability;
  return 1 / (1 + std::exp(-(log_odds(probability) / temperature + bias)));
}

double decimal_of(float probability) {
  std::array<char, 32> digits{};
  const char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), probability).ptr;
  double decimal = probability;
  std::from_chars(digits.data(), end, decimal);
  return decimal;
}

double log_odds(double probability) {
  const double inside = std::clamp(probability, nearly_zero, 1 - nearly_zero);
  return std::log(inside / (1 - inside));
}

std::optional<double> confidence_of(const Candidate& candidate, const Calibration& calibration) {
  if (!candidate.probability) return std::nullopt;
  return calibration.confidence(decimal_of(*candidate.probability));
}

std::optional<double> confidence_of(const Prediction& prediction, const Calibration& calibration) {
  return prediction.missing() ? std::nullopt : confidence_of(prediction.candidates.front(), calibration);
}

Calibration read_calibration(const Path& file) {
  const std::string bytes = read_file(file);
  std::string unpacked;
  const Json json = parse_json(unpack(bytes, file, unpacked), file.string());
  if (!json.is_object() || json.value("format", Json()) != Json(format_name))
    throw InputError(strf("{} is not a calibration; make one with outspan calibrate -o FILE.", file.string()));
  if (number_in(json, "version", file) > format_version)
    throw InputError(strf("{} was written by a newer Outspan; upgrade to read it.", file.string()));
  const Calibration calibration{number_in(json, "temperature", file), number_in(json, "bias", file),
                                number_in(json, "threshold", file)};
  if (calibration.temperature <= 0)
    throw InputError(strf("{} has a temperature of {}; it must be above 0.", file.string(), calibration.temperature));
  if (calibration.threshold < 0 || calibration.threshold > 1)
    throw InputError(strf("{} has a threshold of {}; it must be from 0 to 1.", file.string(), calibration.threshold));
  return calibration;
}

void write_calibration(const Path& file, const Calibration& calibration) {
  write_json(file, {{"format", format_name},
                    {"version", format_version},
                    {"temperature", calibration.temperature},
                    {"bias", calibration.bias},
                    {"threshold", calibration.threshold}});
}

}  // namespace outspan
