#pragma once

#include <QObject>

#include "ui/common/background.h"
#include "ui/results/answering.h"

class QMenu;

namespace outspan {

// Answer questions…: offers the questions, starts the run, and when it is done saves the answers or opens Compare.
class AnswerMenu : public QObject {
 public:
  AnswerMenu(Session& session, QWidget* owner);

  void fill(QMenu& menu, const ModelScores& model);

  // Without a `file` to save them in, the answers are shown in Compare.
  void answer(RunId run, const std::string& model, const QuestionsToAnswer& questions, const Path& file = {});

 private:
  struct Awaited {
    RunId run = 0;
    std::string model;
    std::string split;
    Path file;
  };

  // Whether there is nothing left to wait for.
  bool deliver(const Awaited& awaited);

  Session& session_;
  QWidget* owner_;
  std::vector<Awaited> awaited_;
  Background planner_;
};

}  // namespace outspan
