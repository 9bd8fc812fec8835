#pragma once

#include <QWidget>

#include "ui/forms/draft.h"

class QListWidget;
class QScrollArea;

namespace outspan {

class Form;
class Session;

// The short form, or else an outline of the draft beside a form for the part that is chosen.
class DraftEditor : public QWidget {
  Q_OBJECT

 public:
  DraftEditor(Draft& draft, Session& session, QWidget* parent = nullptr);

  void use_short_form(bool wanted);
  bool shows_short_form() const { return short_; }

  // Marks the problem's page, and its field when that page is open. An empty problem clears the marks.
  void set_problem(const std::string& place, const QString& problem);
  // Opens the page that has a place.
  void go_to(const std::string& place);
  // Finishes an edit that waits for its field to lose the focus.
  void commit();

 Q_SIGNALS:
  void form_changed();

 private:
  int row_of(const std::string& place) const;
  void fill_outline();
  void fill_page();

  Draft& draft_;
  Session& session_;
  bool short_ = true;
  std::string problem_place_;
  QString problem_;
  QWidget* side_;
  QListWidget* outline_;
  QScrollArea* scroll_;
  Form* form_ = nullptr;
};

}  // namespace outspan
