#pragma once

#include <QTemporaryDir>
#include <QWidget>

#include "ui/common/background.h"
#include "ui/data/example_pane.h"
#include "ui/forms/draft.h"

class QProcess;
class QPushButton;

namespace outspan {

// An augmented copy of one example, made by the code that training uses.
class AugmentPreview : public QWidget {
  Q_OBJECT

 public:
  explicit AugmentPreview(QWidget* parent = nullptr);
  ~AugmentPreview() override;

  void set_example(std::optional<Example> example);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void renew();
  void edit_settings();
  void translate();
  void translated(int status);
  void stop_translating();
  void show_copy(const Dataset& copies);
  Dataset source() const;

  std::optional<Example> example_;
  Draft settings_;
  ExamplePane* pane_;
  QPushButton* translate_;
  QTemporaryDir scratch_;
  QProcess* translator_ = nullptr;  // the window does not link the engine, so `outspan augment` translates
  QString translator_said_;
  Background worker_{this};
};

}  // namespace outspan
