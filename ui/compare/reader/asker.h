#pragma once

#include <QObject>
#include <memory>
#include <optional>

#include "core/analysis/comparison.h"
#include "ui/common/background.h"
#include "ui/compare/reader/reading.h"

namespace outspan {

class Compared;

// Puts an edited question to the models, one after another, through `outspan predict`.
class Asker : public QObject {
  Q_OBJECT

 public:
  explicit Asker(Compared& compared, QObject* parent = nullptr);
  ~Asker() override;

  // `edited` began as the question in `row`. Its answers are replaced as the new ones arrive.
  void ask(Row row, Reading edited);
  // Stops the model being asked, and forgets the question.
  void dismiss();

  const std::optional<Reading>& reading() const { return reading_; }

 Q_SIGNALS:
  void changed();

 private:
  class Job;

  void ask_next();

  Compared& compared_;
  std::optional<Reading> reading_;
  std::shared_ptr<Job> job_;
  std::size_t next_ = 0;
  Background worker_;
};

}  // namespace outspan
