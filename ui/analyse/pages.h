#pragma once

#include <span>

#include "ui/analyse/sheets.h"

class QWidget;

namespace outspan {

class Compared;

// Opens questions in Compare. An empty split is the one in view.
using QuestionOpener = std::function<void(const std::string& filter, const std::string& split)>;

// What a page shows. Any part may be empty.
struct Plots {
  Sheet upper;
  Sheet lower;
  std::optional<ComparedModel> vote;  // a model that the page made, and that the user may keep
  std::map<std::string, Rows> lists;  // that its cells' filters name
  // Makes what stands between the two sheets, on the window's thread.
  std::function<QWidget*(Compared& compared, const QuestionOpener& open)> panel;

  // The filter that passes these rows, which must be in order.
  std::string list(const std::string& name, Rows rows);
};

// The choices that a page's plots depend on. The view shows only those.
struct PageControls {
  bool from = false;
  bool to = false;
  bool measure = false;
  bool rightness = false;
  bool members = false;
  bool trust = false;
};

struct AnalysePage {
  const char* title;
  Plots (*plots)(Analysed& in);  // runs off the window's thread, on a copy that is its own
  PageControls controls;
  const char* without_labels = nullptr;  // what to say in its place, if it needs labels
};

Plots weak_spots_page(Analysed& in);
Plots trust_page(Analysed& in);
Plots probes_page(Analysed& in);
Plots suspects_page(Analysed& in);

// In the order of the tabs. A new page is a row here and a file that makes its sheets.
std::span<const AnalysePage> analyse_pages();

}  // namespace outspan
