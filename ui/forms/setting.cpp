#include "ui/forms/setting.h"

#include <QRegularExpression>
#include <algorithm>

#include "core/experiment/field_json.h"
#include "ui/common/numbers.h"
#include "ui/common/text.h"

namespace outspan {
namespace {

template <class Settings>
std::vector<Setting> table_of() {
  std::vector<Setting> table;
  const Settings defaults;
  for_each_field(defaults, [&table]<class Member>(const Field& field, const Member& member) {
    Setting& setting = table.emplace_back(field.key, field.help, field_to_json(member));
    if constexpr (NamedEnum<Member>) setting.choices = names_of(member);
    setting.unset = field.unset;
    setting.text = std::is_same_v<Member, std::string>;
  });
  return table;
}

Json one_value(const QString& text) {
  bool fits = false;
  if (const qlonglong whole = text.toLongLong(&fits); fits) return whole;
  if (const double number = text.toDouble(&fits); fits && std::isfinite(number)) return number;
  return text.toStdString();
}

}  // namespace

QString Setting::label() const {
  if (key == "lr") return "Learning rate";
  QString words = qs(key).replace('_', ' ').replace(" lr", " rate").replace("mlm", "MLM");
  words[0] = words[0].toUpper();
  return words;
}

const std::vector<Setting>& train_settings() {
  static const std::vector<Setting> table = table_of<TrainSettings>();
  return table;
}

const std::vector<Setting>& predict_settings() {
  static const std::vector<Setting> table = table_of<PredictSettings>();
  return table;
}

const std::vector<Setting>& augment_settings() {
  static const std::vector<Setting> table = table_of<AugmentSettings>();
  return table;
}

const Setting& find_setting(const std::vector<Setting>& settings, std::string_view key) {
  return settings.at(std::ranges::find(settings, key, &Setting::key) - settings.begin());
}

bool bears_on_augmentation(const Setting& setting, const std::string& method) {
  if (std::ranges::count(names_of(Augmentation{}), method) == 0) return false;
  return std::ranges::count(settings_of(named<Augmentation>(method)), setting.key) > 0;
}

QString typed(const Json& value) {
  if (value.is_null()) return "";
  if (value.is_string()) return qs(value.get<std::string>());
  if (value.is_number_float()) return number_text(value.get<double>(), 15);
  if (!value.is_array()) return qs(value.dump());
  QStringList items;
  for (const Json& item : value) items << typed(item);
  return items.join(", ");
}

Json value_of_typed(const QString& text) {
  static const QRegularExpression separator("[,;]");
  Json values = Json::array();
  for (const QString& item : text.split(separator)) {
    if (!item.trimmed().isEmpty()) values.push_back(one_value(item.trimmed()));
  }
  return values.empty() ? Json() : values.size() == 1 ? values.front() : values;
}

}  // namespace outspan
