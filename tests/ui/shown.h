#pragma once

#include <QTest>
#include <QtWidgets>

#include "core/base/error.h"
#include "tests/support/paths.h"
#include "ui/session/session.h"

namespace outspan::test {

inline void wait_until(const std::function<bool()>& condition, const char* what) {
  if (!QTest::qWaitFor(condition, 120'000)) throw Error(strf("Waited in vain for {}.", what));
}

// The visible widget of that type and object name.
template <class Widget>
Widget& visible(const QWidget& parent, const QString& name = {}) {
  QApplication::processEvents();
  for (QWidget* child : parent.findChildren<QWidget*>(name)) {
    if (auto* found = dynamic_cast<Widget*>(child); found && found->isVisible()) return *found;
  }
  throw Error(strf("Nothing named '{}' is visible.", name.toStdString()));
}

// Replaces a field's text from the keyboard.
inline void retype(const QWidget& parent, const QString& name, const QString& text) {
  auto& field = visible<QWidget>(parent, name);
  QTest::keyClick(&field, Qt::Key_A, Qt::ControlModifier);
  QTest::keyClick(&field, Qt::Key_Delete);
  QTest::keyClicks(&field, text);
}

// One view on the screen, over a workspace that `prepare` may fill first.
template <class View>
struct Shown {
  explicit Shown(const std::function<void(const Path&)>& prepare = [](const Path&) {})
      : session([&] {
          Workspace workspace = Workspace::create(folder / "workspace");
          prepare(workspace.folder());
          return workspace;
        }()) {
    view.resize(1300, 680);
    view.show();
    settle();
  }
  // The session's last changes are still being written otherwise, into a folder that is going.
  ~Shown() {
    std::ignore = QTest::qWaitFor([this] { return !session.busy(); });
  }

  void settle() const {
    wait_until([this] { return !session.busy(); }, "the view");
  }
  template <class Widget>
  Widget& find(const QString& name = {}) const {
    return visible<Widget>(view, name);
  }
  void click(const QString& name) const {
    find<QAbstractButton>(name).click();
    settle();
  }

  TempDir folder;
  Session session;
  View view{session};
};

}  // namespace outspan::test
