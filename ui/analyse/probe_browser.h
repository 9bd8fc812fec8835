#pragma once

#include "core/report/probe_results.h"
#include "ui/analyse/pages.h"
#include "ui/common/widgets.h"

class QCheckBox;
class QComboBox;
class QSpinBox;

namespace outspan {

class PassagePane;

// One test's edited questions, with the answers of the shown models that took it.
struct ProbedTest {
  struct Answered {
    std::size_t model = 0;
    ProbeOutcome::Pair pair;
  };
  struct Example {
    Row row = 0;
    Question question;
    std::string passage;
    std::vector<Answered> answers;
  };
  std::string name;
  std::vector<Example> examples;
};

// An original question beside its edited copy, with the buttons that run tests and export their examples.
class ProbeBrowser : public Card {
 public:
  // The tests must be of the comparison that `compared` has now.
  ProbeBrowser(Compared& compared, std::vector<ProbedTest> tests);

 private:
  QLayout* make_buttons();
  void list_examples();
  void show_example();
  void export_examples(const Path& file) const;

  Compared& compared_;
  Comparison comparison_;
  std::vector<ProbedTest> tests_;
  std::vector<const ProbedTest::Example*> listed_;
  QComboBox* test_;
  QCheckBox* only_changed_;
  QSpinBox* place_;
  std::array<QLabel*, 2> questions_;
  std::array<PassagePane*, 2> panes_;
};

}  // namespace outspan
