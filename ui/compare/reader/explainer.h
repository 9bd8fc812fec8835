#pragma once

#include <QObject>

#include "core/analysis/comparison.h"
#include "core/analysis/explanation.h"
#include "core/experiment/plan/plan.h"
#include "core/experiment/query.h"
#include "ui/compare/reader/reading.h"
#include "ui/passage/marked_passage.h"

namespace outspan {

class Compared;

// Shades the words of the question in view by their effect on one model's answer.
class Explainer : public QObject {
  Q_OBJECT

 public:
  explicit Explainer(Compared& compared, QObject* parent = nullptr);

  // Goes on to the next shown model, and after the last one stops. The choice holds from question to question.
  void next_model(bool over_gold);
  // Returns false if it was explaining nothing.
  bool stop();
  // Starts on the reading's answer, unless that is the one that it has or is waiting for.
  void follow(std::optional<Row> row, const Reading& reading);

  // What the shades mean, or why there are none. Empty while it is stopped.
  const QString& status() const { return status_; }
  std::vector<Shade> passage_shades() const;
  // The question as HTML, with its words shaded; nothing if there is no explanation.
  std::optional<QString> shaded_question() const;

 Q_SIGNALS:
  void changed();

 private:
  void start(const StepId& step, const ModelAnswer& answer);
  std::vector<Shade> shades_of(const std::vector<WordWeight>& words, const std::string& text) const;

  Compared& compared_;
  std::optional<std::size_t> answer_;  // among those shown
  bool over_gold_ = false;
  std::string subject_;  // tells what is being explained from anything else
  Query query_;
  ExplainTarget target_;
  std::optional<Explanation> explanation_;
  QString status_;
};

}  // namespace outspan
