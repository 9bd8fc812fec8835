#include "ui/label/label_view.h"

#include <QBoxLayout>

#include "ui/common/widgets.h"
#include "ui/session/session.h"

namespace outspan {

LabelView::LabelView(Session& session, QWidget* parent) : QWidget(parent) {
  auto* empty = new EmptyState("Nothing to label yet", "Questions that have their answers are opened in Data.");
  empty->add_button("Open data", [&session] { session.show(View::data); });
  (new QVBoxLayout(this))->addWidget(empty);
}

}  // namespace outspan
