#include "ui/compare/reader/update_slider.h"

#include <QAbstractSlider>
#include <QBoxLayout>
#include <QComboBox>
#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include "core/analysis/io/prediction_file.h"
#include "ui/common/text.h"
#include "ui/common/theme/theme.h"
#include "ui/common/widgets.h"
#include "ui/comparison/compared.h"
#include "ui/comparison/verdict.h"

namespace outspan {
namespace {

// Null unless the model was trained here.
const StoredAnswers* trained_answers(const Compared& compared, std::size_t model, Row row) {
  const StoredAnswers* answers = compared.stored_answers(model, row);
  return answers && !answers->trials.empty() ? answers : nullptr;
}

}  // namespace

class UpdateSlider::Track : public QAbstractSlider {
 public:
  explicit Track(const std::vector<Stop>& stops) : stops_(stops) {
    setOrientation(Qt::Horizontal);
    setFocusPolicy(Qt::TabFocus);
    setAccessibleName("Update");
    setRange(0, 0);
    setMinimumSize(80, 26);
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const double y = height() / 2.0;
    painter.setPen(QPen(colors().border, 2));
    painter.drawLine(QLineF(inset, y, width() - inset, y));
    const auto paint_stop = [&](int stop, double side, const QPen& ring) {
      const QRectF area(x_of(stop) - side / 2, y - side / 2, side, side);
      const double halo = ring.style() == Qt::NoPen ? side / 8 : 3.5;
      painter.setPen(ring);
      painter.setBrush(colors().surface);
      painter.drawEllipse(area.adjusted(-halo, -halo, halo, halo));
      // Without labels, the mark says whether the answer is yet the final one.
      const std::array keys{stops_[stop].judged.key, stops_.back().judged.key};
      paint_verdict(painter, area, verdict_of(stops_[stop].judged, keys));
    };
    const double side = std::clamp((x_of(1) - x_of(0)) * 0.8, 3.0, 13.0);
    for (int stop = 0; stop < std::ssize(stops_); ++stop) paint_stop(stop, side, Qt::NoPen);
    if (value() < std::ssize(stops_)) paint_stop(value(), 14, QPen(colors().accent, hasFocus() ? 2.5 : 1.5));
  }

  void mousePressEvent(QMouseEvent* event) override { setValue(stop_at(event->position().x())); }
  void mouseMoveEvent(QMouseEvent* event) override { setValue(stop_at(event->position().x())); }

  bool event(QEvent* event) override {
    if (event->type() != QEvent::ToolTip || stops_.empty()) return QAbstractSlider::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const Stop& stop = stops_[stop_at(help->x())];
    const QString answer = stop.prediction.missing() ? "" : qs(stop.prediction.candidates.front().text);
    QToolTip::showText(help->globalPos(), plain_tip((stop.when.isEmpty() ? "final" : stop.when) + ": " + answer), this);
    return true;
  }

 private:
  static constexpr double inset = 13;

  double x_of(int stop) const { return inset + (width() - 2 * inset) * stop / std::max(1, maximum()); }
  int stop_at(double x) const { return std::clamp(qRound((x - inset) / (x_of(1) - x_of(0))), 0, maximum()); }

  const std::vector<Stop>& stops_;
};

UpdateSlider::UpdateSlider(Compared& compared, QWidget* parent)
    : QWidget(parent), compared_(compared), models_(new QComboBox), track_(new Track(stops_)), when_(muted_label()) {
  models_->setAccessibleName("Model to wind back");
  models_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  models_->setMaximumWidth(150);
  when_->setMinimumWidth(fontMetrics().horizontalAdvance("update 0000"));
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->addWidget(models_);
  row->addWidget(track_, 1);
  row->addWidget(when_);
  hide();

  connect(models_, &QComboBox::activated, this, [this] {
    model_id_ = compared_.comparison().model(models_->currentData().toULongLong()).id;
    place_.reset();
    load();
    Q_EMIT moved();
  });
  connect(track_, &QAbstractSlider::valueChanged, this, [this](int stop) {
    if (stops_.empty()) return;
    place_ = stop < track_->maximum() ? std::optional(stop) : std::nullopt;
    when_->setText(place_ ? stops_[stop].when : "final");
    Q_EMIT moved();
  });
  connect(&loader_, &Background::failed, this, [this](const QString& message) {
    show_stops({});
    when_->setText("unreadable");
    when_->setToolTip(plain_tip(message));
  });
}

void UpdateSlider::follow(std::optional<Row> row) {
  row_ = row;
  models_->clear();
  for (const std::size_t model : compared_.shown()) {
    const StoredAnswers* answers = row ? trained_answers(compared_, model, *row) : nullptr;
    if (!answers || without_history_.contains(answers->file)) continue;
    const ComparedModel& trained = compared_.comparison().model(model);
    models_->addItem(compared_.mark(model).icon(), qs(trained.name), static_cast<qulonglong>(model));
    if (trained.id == model_id_) models_->setCurrentIndex(models_->count() - 1);
  }
  if (models_->count() == 0) hide();
  load();
}

void UpdateSlider::move_by(int direction) {
  track_->setValue(track_->value() + direction);
}

void UpdateSlider::next_model() {
  if (models_->count() == 0) return;
  models_->setCurrentIndex((models_->currentIndex() + 1) % models_->count());
  Q_EMIT models_->activated(models_->currentIndex());
}

void UpdateSlider::apply_to(Reading& reading) const {
  if (!place_ || stops_.empty()) return;
  const Stop& stop = stops_[track_->value()];
  for (ModelAnswer& answer : reading.answers) {
    if (answer.model != models_->currentData().toULongLong()) continue;
    answer.when = stop.when;
    answer.prediction = stop.prediction;
    answer.judged = stop.judged;
  }
}

void UpdateSlider::load() {
  stops_.clear();
  loader_.cancel();
  if (models_->count() == 0) return;
  const std::size_t model = models_->currentData().toULongLong();
  const Session& session = compared_.session();
  const StoredAnswers& answers = *trained_answers(compared_, model, *row_);
  loader_.run(
      [workspace = session.workspace(), snapshot = session.snapshot(), comparison = compared_.comparison(), model,
       row = *row_, answers] {
        const Dataset& dataset = comparison.dataset(row);
        const std::size_t question = comparison.facts(row).question;
        const std::vector<Moment> moments = training_history(workspace, *snapshot, answers);
        std::vector<Stop> stops;
        for (const Moment& moment : moments) {
          const std::string stage = moments.back().stage > 0 ? strf("stage {}, ", moment.stage + 1) : "";
          Prediction prediction = load_prediction(moment.file, dataset, question);
          const Judged judged = judge(dataset, question, prediction);
          stops.push_back({qs(strf("{}update {}", stage, moment.update)), std::move(prediction), judged});
        }
        stops.push_back({{}, comparison.prediction(model, row), comparison.judged(model, row)});
        return stops;
      },
      [this, file = answers.file](std::vector<Stop> stops) {
        if (stops.size() > 1) return show_stops(std::move(stops));
        without_history_.insert(file);
        follow(row_);
      });
}

void UpdateSlider::show_stops(std::vector<Stop> stops) {
  stops_ = std::move(stops);
  const int last = std::max(0, static_cast<int>(stops_.size()) - 1);
  const QSignalBlocker quiet(track_);
  track_->setRange(0, last);
  track_->setValue(place_.value_or(last));
  track_->update();
  when_->setText(track_->value() < last ? stops_[track_->value()].when : "final");
  when_->setToolTip({});
  show();
  if (place_) Q_EMIT moved();
}

}  // namespace outspan
