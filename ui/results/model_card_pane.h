#pragma once

#include <memory>

#include "core/report/model_card.h"
#include "core/report/score_lines.h"
#include "ui/common/background.h"
#include "ui/common/widgets.h"

class QGridLayout;
class QScrollArea;

namespace outspan {

class Session;

// One model's card, or what differs between two. It is hidden for any other number.
class ModelCardPane : public Card {
 public:
  explicit ModelCardPane(Session& session, QWidget* parent = nullptr);

  // `lines` point into `report`.
  void show_models(const std::shared_ptr<const Report>& report, const std::vector<ScoreLine>& lines);

 private:
  // Replaces the contents with a title and warnings, and gives the grid below them.
  QGridLayout* start(const std::string& title, const Names& warnings);
  void show_card(const ModelCard& card, const std::string& difference_warning);
  void show_differences(const ModelCard& first, const ModelCard& second, const std::string& difference_warning);

  Session& session_;
  QScrollArea* scroll_;
  Background working_;
};

}  // namespace outspan
