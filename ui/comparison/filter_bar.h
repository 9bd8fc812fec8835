#pragma once

#include <QWidget>

class QCompleter;
class QLineEdit;
class QMenu;
class QTimer;
class QToolButton;

namespace outspan {

class Annotator;
class Compared;
class Notice;

// The filter's box with its menu and completion, the search box, and the saved slices.
class FilterBar : public QWidget {
  Q_OBJECT

 public:
  FilterBar(Compared& compared, Annotator& annotator, QWidget* parent = nullptr);

  // Puts a widget at the end of the row.
  void append(QWidget* widget);

  void focus_filter();
  void focus_search();
  void open_filters();
  void open_slices();
  void clear();

 Q_SIGNALS:
  // Enter was pressed on a filter that works.
  void entered();

 private:
  bool apply(bool explain);
  void show_filter();
  void offer_terms();
  void insert_term(const QString& term);
  void fill_slices(QMenu& menu);
  void ask_slice_name();

  Compared& compared_;
  Annotator& annotator_;
  QToolButton* filters_;
  QLineEdit* filter_;
  QLineEdit* search_;
  QToolButton* slices_;
  Notice* problem_;
  QAction* unapplied_;  // a sign in the box while its text is not the filter in force
  QCompleter* completer_;
  QTimer* pause_;
  QString applied_;
};

}  // namespace outspan
