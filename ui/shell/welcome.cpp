#include "ui/shell/welcome.h"

#include <QBoxLayout>

#include "ui/common/controls.h"
#include "ui/session/sample.h"

namespace outspan {

bool Welcome::is_due(const Workspace& workspace) {
  return is_sample(workspace) && workspace.setting("welcomed").empty();
}

Welcome::Welcome(Session& session, const std::function<void()>& open_first_study) {
  setObjectName("welcome");
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
  QLabel* text = muted_label(
      "These are the results of a small study on model-labelled questions, so that there is something to try the views "
      "on. It is too small to say which method is best.");
  text->setWordWrap(true);
  auto* next = new QHBoxLayout;
  next->addWidget(button("Compare its answers", [&session] { session.show(View::compare); }));
  next->addWidget(button("Open your own data", [&session] { session.show(View::data); }));
  next->addWidget(button("Read how to run a first study", open_first_study));
  next->addStretch();
  QPushButton* dismiss = button("Hide this", [this, &session] {
    session.change([workspace = session.workspace()] { workspace.set_setting("welcomed", "yes"); });
    deleteLater();
  });

  auto* card = new Card;
  auto* column = new QVBoxLayout(card);
  column->setContentsMargins(14, 10, 14, 12);
  column->addWidget(in_a_row({heading_label("This is a sample"), dismiss}));
  column->addWidget(text);
  column->addLayout(next);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(10, 8, 10, 0);
  layout->addWidget(card);
}

}  // namespace outspan
