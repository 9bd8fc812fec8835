#pragma once

#include <QWidget>

namespace outspan {

class Session;

// Where documents get their questions, and questions their answers.
class LabelView : public QWidget {
 public:
  explicit LabelView(Session& session, QWidget* parent = nullptr);
};

}  // namespace outspan
