#pragma once

#include <QWidget>
#include <map>
#include <string>

#include "ui/forms/draft.h"
#include "ui/forms/setting.h"

class QGridLayout;
class QVBoxLayout;

namespace outspan {

class Notice;

// A page of cards with labelled rows. Each row has room for the error at its place.
class Form : public QWidget {
 public:
  explicit Form(Draft& draft);

  // Starts a card, which the rows that follow go into. Errors below `place` that no row takes appear under its title.
  void add_card(const QString& title, const std::optional<Place>& place, const std::vector<QWidget*>& buttons = {});
  void add_row(const QString& label, QWidget* editor, const std::optional<Place>& place, const QString& help = {});
  void add_setting(const Place& parent, const Setting& setting, bool sweeps = false);
  // Across both columns.
  void add_wide(QWidget* widget);
  void add_text(const QString& text);
  void add_buttons(const std::vector<QWidget*>& buttons);

  // The rest of the card's rows are hidden behind a button.
  void fold(const QString& caption);

  // Shows the problem at the nearest place that the form has, and returns what shows it. An empty problem clears.
  QWidget* show_problem(const std::string& place, const QString& problem);

  Draft& draft;

 private:
  void add_rows();
  Notice* notice_for(const Place& place);

  QVBoxLayout* cards_;
  QVBoxLayout* card_ = nullptr;
  QGridLayout* rows_ = nullptr;
  std::map<std::string, Notice*> notices_;
};

}  // namespace outspan
