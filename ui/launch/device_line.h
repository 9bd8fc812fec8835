#pragma once

#include <QWidget>

#include "core/base/names.h"
#include "ui/common/background.h"

class QLabel;

namespace outspan {

class Notice;

// The device that a run would take, its free memory, and whether the models fit there. The window loads no LibTorch, so
// it asks `outspan doctor`.
class DeviceLine : public QWidget {
 public:
  explicit DeviceLine(QWidget* parent = nullptr);

  void ask_about(const std::string& device, const Names& models);

 protected:
  // Free memory changes while other views are in front.
  void showEvent(QShowEvent* event) override;

 private:
  void ask();

  Names command_;
  QLabel* facts_;
  Notice* trouble_;
  Background asking_;
};

}  // namespace outspan
