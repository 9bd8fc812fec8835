#pragma once

#include <QObject>
#include <map>
#include <variant>

#include "core/analysis/comparison.h"
#include "core/experiment/plan/specs.h"
#include "ui/compare/reader/reading.h"
#include "ui/session/model_servers.h"

namespace outspan {

class Compared;

// Puts an edited question to the models, which stay loaded for the next.
class Asker : public QObject {
  Q_OBJECT

 public:
  // The step that gave a model's answers, a vote among such steps, or nothing.
  using Source = std::variant<std::monostate, StepId, EnsembleSpec>;

  explicit Asker(Compared& compared, QObject* parent = nullptr);

  // `edited` began as the question in `row`. Its answers are replaced as the new ones arrive.
  void ask(Row row, Reading edited);
  // Forgets the question, and the answers that are still to come.
  void dismiss();

  const std::optional<Reading>& reading() const { return reading_; }

 Q_SIGNALS:
  void changed();

 private:
  // Asks whichever models it has not yet, and gives nothing until they have all answered. Throws their errors.
  std::optional<Prediction> answer_of(const Source& source);
  void ask_step(const StepId& step, PredictSettings settings);
  void show_answers();

  Compared& compared_;
  std::optional<Reading> reading_;
  std::vector<Source> sources_;  // for each of its answers
  Query query_;
  bool original_has_unanswerable_ = false;
  std::map<StepId, std::optional<ServerReply<Prediction>>> replies_;  // empty while it is awaited
};

}  // namespace outspan
