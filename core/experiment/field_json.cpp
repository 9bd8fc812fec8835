#include "core/experiment/field_json.h"

#include <charconv>

namespace outspan {
namespace {

std::string shown(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::optional<double> as_number(const Json& value) {
  if (value.is_number()) return value.get<double>();
  if (!value.is_string()) return std::nullopt;
  const auto& text = value.get_ref<const std::string&>();
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
  return number;
}

}  // namespace

double number_from_json(const Field& field, const Json& value, bool whole) {
  const std::optional<double> number = as_number(value);
  if (!number)
    throw InputError(strf("{} is not a number; write one like {}.", shown(value), whole ? "4" : "0.5 or 3e-5"));
  if (whole && *number != std::floor(*number)) throw InputError(strf("{} must be a whole number.", *number));
  if (*number < field.least) throw InputError(strf("{} is too small; the least is {}.", *number, field.least));
  if (*number > field.most) throw InputError(strf("{} is too large; the most is {}.", *number, field.most));
  return *number;
}

std::string flag_of(std::string key) {
  std::ranges::replace(key, '_', '-');
  return "--" + key;
}

std::string text_from_json(const Json& value) {
  if (!value.is_string()) throw InputError(strf("{} must be text in quotes.", shown(value)));
  return value.get<std::string>();
}

template Json settings_to_json(const TrainSettings&);
template Json settings_to_json(const PredictSettings&);
template Json settings_to_json(const AugmentSettings&);
template TrainSettings settings_from_json(const Json&);
template PredictSettings settings_from_json(const Json&);
template AugmentSettings settings_from_json(const Json&);

}  // namespace outspan
