#pragma once

#include <QStackedWidget>
#include <map>
#include <memory>

#include "ui/session/session.h"

namespace outspan {

class Compared;

// One workspace's session and its views. A view is made when it is first asked for, which keeps opening quick.
class Views : public QStackedWidget {
 public:
  // With `remember`, the places of the views' splitters are kept between sittings.
  Views(const Workspace& workspace, bool remember, QWidget* parent = nullptr);
  ~Views() override;

  Session& session() { return session_; }

  // Brings the view to the front.
  QWidget& show_view(View view);

 private:
  QWidget* make(View view);
  Compared& compared();

  Session session_;
  bool remember_;
  std::unique_ptr<Compared> compared_;
  std::map<View, QWidget*> views_;
};

}  // namespace outspan
