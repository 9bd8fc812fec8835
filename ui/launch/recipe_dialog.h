#pragma once

#include <QDialog>
#include <functional>

#include "ui/common/background.h"
#include "ui/session/session.h"

class QLabel;
class QListWidget;

namespace outspan {

class Notice;

// The shipped recipes, each with what it does, the data that it needs and how long it would take.
class RecipeDialog : public QDialog {
 public:
  RecipeDialog(Session& session, const std::function<void(const std::string&)>& chosen, QWidget* parent);

 private:
  std::string current_name() const;
  void show_recipe();

  Session& session_;
  QListWidget* list_;
  QLabel* title_;
  QLabel* name_;
  QLabel* description_;
  QLabel* data_;
  QLabel* estimate_;
  Notice* problem_;
  Background planner_{this};
};

}  // namespace outspan
