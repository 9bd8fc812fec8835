#pragma once

#include <QTableView>
#include <optional>
#include <string>

#include "core/analysis/comparison.h"

namespace outspan {

class Compared;
class QuestionModel;

// The list of questions. The current one stays current through a change of filter or models, if it is still listed.
class QuestionList : public QTableView {
  Q_OBJECT

 public:
  explicit QuestionList(Compared& compared, QWidget* parent = nullptr);

  std::optional<Row> current() const;
  // Both in the order listed.
  const Rows& listed() const;
  Rows selected() const;

  // `direction` is 1 or -1.
  void step(int direction);
  // Returns false if the models shown agree on every question that way.
  bool step_to_disagreement(int direction);

 Q_SIGNALS:
  void current_changed();
  void star_clicked(outspan::Row row);

 protected:
  void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
  void contextMenuEvent(QContextMenuEvent* event) override;

 private:
  void go_to(int place);
  void restore_current();

  Compared& compared_;
  QuestionModel* model_;
  std::string current_id_;
  Row current_row_ = 0;
};

}  // namespace outspan
