#pragma once

#include <QWidget>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/analysis/comparison.h"
#include "core/base/files.h"
#include "ui/common/background.h"
#include "ui/compare/reader/reading.h"

class QComboBox;
class QLabel;

namespace outspan {

class Compared;

// Winds one model back through its training, with a mark for its answer at each evaluation. It is hidden unless a
// model shown was evaluated on these questions as it trained. Its place is kept from one question to the next.
class UpdateSlider : public QWidget {
  Q_OBJECT

 public:
  explicit UpdateSlider(Compared& compared, QWidget* parent = nullptr);

  void follow(std::optional<Row> row);
  // `direction` is 1 or -1.
  void move_by(int direction);
  void next_model();
  // Puts the answer of the chosen moment in the place of its model's.
  void apply_to(Reading& reading) const;

 Q_SIGNALS:
  void moved();

 private:
  struct Stop {
    QString when;  // empty for the last, which is the model's final answer
    Prediction prediction;
    Judged judged;
  };
  class Track;

  void load();
  void show_stops(std::vector<Stop> stops);

  Compared& compared_;
  QComboBox* models_;
  Track* track_;
  QLabel* when_;
  std::optional<Row> row_;
  std::string model_id_;
  std::optional<int> place_;  // absent at the final answer
  std::vector<Stop> stops_;
  std::set<Path> without_history_;  // answers that loading showed to have none
  Background loader_;
};

}  // namespace outspan
