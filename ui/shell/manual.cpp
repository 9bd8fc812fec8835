#include "ui/shell/manual.h"

#include <QAbstractTextDocumentLayout>
#include <QBoxLayout>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextBrowser>

#include "core/base/install.h"
#include "ui/common/controls.h"
#include "ui/common/text.h"

namespace outspan {
namespace {

// How Markdown pages link to a heading.
QString anchor_of(const QString& heading) {
  static const QRegularExpression punctuation(R"([^\w -])");
  return heading.toLower().remove(punctuation).replace(' ', '-');
}

class Pages : public QTextBrowser {
 public:
  QVariant loadResource(int type, const QUrl& name) override {
    if (type != QTextDocument::ImageResource) return QTextBrowser::loadResource(type, name);
    QImage picture = QImage::fromData(QTextBrowser::loadResource(type, name).toByteArray());
    const double room = viewport()->width() - 3 * document()->documentMargin();
    picture.setDevicePixelRatio(std::max(1.0, picture.width() / room));
    return picture;
  }

 protected:
  // Qt gives Markdown's headings no anchors.
  void doSetSource(const QUrl& name, QTextDocument::ResourceType type) override {
    QTextBrowser::doSetSource(name, type);
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
      if (block.blockFormat().headingLevel() == 0 || anchor_of(block.text()) != name.fragment()) continue;
      verticalScrollBar()->setValue(qRound(document()->documentLayout()->blockBoundingRect(block).top()));
    }
  }
};

}  // namespace

Manual::Manual(QWidget* parent) : QDialog(parent), browser_(new Pages) {
  setObjectName("manual");
  setWindowTitle("Outspan's manual");
  resize(920, 700);
  browser_->setOpenExternalLinks(true);
  browser_->document()->setDocumentMargin(20);
  QPushButton* back = button("Back", [this] { browser_->backward(); });
  back->setEnabled(false);
  connect(browser_, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);
  auto* bar = new QHBoxLayout;
  bar->addWidget(back);
  bar->addWidget(button("Contents", [this] { show_page("README.md#manual"); }));
  bar->addWidget(button("Glossary", [this] { show_page("docs/glossary.md"); }));
  bar->addStretch();
  auto* layout = new QVBoxLayout(this);
  layout->addLayout(bar);
  layout->addWidget(browser_);
}

void Manual::show_page(const QString& page) {
  // Pictures are fitted to the width that the window has once it is shown.
  show();
  raise();
  const Path folder = resource("../doc/outspan/").lexically_normal();
  browser_->setSource(QUrl::fromLocalFile(qs(folder.string())).resolved(QUrl(page)));
}

}  // namespace outspan
