#pragma once

#include <QDialog>

#include "core/base/json.h"
#include "ui/common/background.h"

class QGridLayout;
class QSpinBox;

namespace outspan {

class Compared;

// Queues behavioural tests of the shown models, with the user's own rules. It deletes itself when closed.
class ProbeDialog : public QDialog {
 public:
  ProbeDialog(Compared& compared, QWidget* parent);

  void accept() override;

 private:
  void add_rule_row(const Json& rule);
  Json rules() const;

  Compared& compared_;
  QSpinBox* questions_;
  QGridLayout* rules_;
  Background background_;
};

}  // namespace outspan
