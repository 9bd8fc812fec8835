#pragma once

#include <QPushButton>
#include <functional>

#include "ui/common/background.h"
#include "ui/session/session.h"

namespace outspan {

// Splits the labelled questions, runs `recommended` on them, and opens Compare when that is done.
class TuneButton : public QPushButton {
 public:
  // `inputs` gives the collection with its labels, and the model to start from.
  TuneButton(Session& session, std::function<std::pair<Dataset, std::string>()> inputs, QWidget* parent = nullptr);

 private:
  void offer();
  void open_finished();

  Session& session_;
  std::function<std::pair<Dataset, std::string>()> inputs_;
  std::map<RunId, std::string> awaited_;  // with what Compare is to say about too few questions
  Background background_;
};

}  // namespace outspan
