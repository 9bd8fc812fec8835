#pragma once

#include <QWidget>
#include <memory>

#include "ui/common/background.h"
#include "ui/curves/curve_figure.h"

class QCheckBox;
class QComboBox;
class QPushButton;
class QStackedWidget;

namespace outspan {

class ChartView;
class EmptyState;
class Notice;
class StagePicker;

// Scores, losses and rates against updates, renewed while runs train.
class CurvesView : public QWidget {
  Q_OBJECT

 public:
  explicit CurvesView(Session& session, QWidget* parent = nullptr);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  QLayout* make_toolbar();
  void connect_controls();
  void reload();
  void present(std::shared_ptr<const CurveFigure> curves, std::size_t ticked);
  void offer(PointPlace place);
  void use_best_rates();

  Session& session_;
  CurveOptions options_;
  std::shared_ptr<const CurveFigure> curves_;
  std::set<StepId> running_steps_;
  bool stale_ = true;

  StagePicker* picker_;
  ChartView* chart_;
  QComboBox* layout_;
  QComboBox* split_;
  QComboBox* metric_;
  QCheckBox* smooth_;
  QPushButton* use_rates_;
  QPushButton* reset_zoom_;
  QPushButton* export_;
  Notice* remark_;
  EmptyState* empty_;
  QPushButton* to_launch_;
  QStackedWidget* pages_;
  Background loader_{this};
};

}  // namespace outspan
