#include "ui/shell/views.h"

#include <QSettings>
#include <QSplitter>

#include "ui/analyse/analyse_view.h"
#include "ui/common/text.h"
#include "ui/compare/compare_view.h"
#include "ui/comparison/compared.h"
#include "ui/curves/curves_view.h"
#include "ui/data/data_view.h"
#include "ui/label/label_view.h"
#include "ui/launch/launch_view.h"
#include "ui/queue/queue_view.h"
#include "ui/results/results_view.h"

namespace outspan {
namespace {

void remember_splitters(QWidget& page, View view) {
  int number = 0;
  for (QSplitter* splitter : page.findChildren<QSplitter*>()) {
    const QString key = qs(strf("splitters/{}-{}", name_of(view), number++));
    splitter->restoreState(QSettings().value(key).toByteArray());
    QObject::connect(splitter, &QSplitter::splitterMoved, splitter,
                     [splitter, key] { QSettings().setValue(key, splitter->saveState()); });
  }
}

}  // namespace

Views::Views(const Workspace& workspace, bool remember, QWidget* parent)
    : QStackedWidget(parent), session_(workspace), remember_(remember) {}

// The views use the session to their last moment, so they go first.
Views::~Views() {
  for (const auto& [view, page] : views_) delete page;
}

QWidget& Views::show_view(View view) {
  if (!views_.contains(view)) {
    QWidget* page = views_[view] = make(view);
    if (remember_) remember_splitters(*page, view);
    addWidget(page);
  }
  setCurrentWidget(views_[view]);
  return *views_[view];
}

QWidget* Views::make(View view) {
  switch (view) {
    case View::results:
      return new ResultsView(session_);
    case View::launch:
      return new LaunchView(session_);
    case View::queue:
      return new QueueView(session_);
    case View::curves:
      return new CurvesView(session_);
    case View::compare:
      return new CompareView(compared());
    case View::analyse:
      return new AnalyseView(compared());
    case View::label:
      return new LabelView(session_);
    case View::data:
      break;
  }
  return new DataView(session_);
}

Compared& Views::compared() {
  if (!compared_) compared_ = std::make_unique<Compared>(session_);
  return *compared_;
}

}  // namespace outspan
