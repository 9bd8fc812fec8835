#pragma once

#include <array>

#include "ui/common/background.h"
#include "ui/common/widgets.h"

namespace outspan {

struct EnsembleReport;
struct ModelScores;
class Workspace;

// An ensemble beside its members, as in paper 2's section 6.4. It is hidden for any other model.
class EnsembleCard : public Card {
 public:
  explicit EnsembleCard(QWidget* parent = nullptr);

  void show_model(const Workspace& workspace, const ModelScores* model);

 private:
  void show_report(const ModelScores& model, const EnsembleReport& report);

  QLabel* title_;
  std::array<QLabel*, 5> figures_{};
  Background working_;
};

}  // namespace outspan
