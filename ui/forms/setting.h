#pragma once

#include <QString>
#include <vector>

#include "core/base/json.h"
#include "core/base/names.h"

namespace outspan {

// A row of the tables in core/experiment/fields.h, as a form needs it.
struct Setting {
  std::string key;
  QString help;
  Json fallback;  // the default; null if it has none or depends on other settings
  Names choices;
  bool text = false;
  QString unset;  // in words, what happens without a value and a fallback

  // "Batch size".
  QString label() const;
};

const std::vector<Setting>& train_settings();
const std::vector<Setting>& predict_settings();
const std::vector<Setting>& augment_settings();

const Setting& find_setting(const std::vector<Setting>& settings, std::string_view key);

// Whether a method of augmentation reads the setting.
bool bears_on_augmentation(const Setting& setting, const std::string& method);

// A value as it is typed: "3e-5", "qa", or "1, 2, 3" for a list. Null is "".
QString typed(const Json& value);

// The reverse. What is not a number stays text, for the parser to judge.
Json value_of_typed(const QString& text);

}  // namespace outspan
