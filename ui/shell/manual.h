#pragma once

#include <QDialog>

class QTextBrowser;

namespace outspan {

// The pages of docs/, in a window of their own.
class Manual : public QDialog {
 public:
  explicit Manual(QWidget* parent);

  // A path from the README's folder: "docs/first-study.md".
  void show_page(const QString& page);

 private:
  QTextBrowser* browser_;
};

}  // namespace outspan
