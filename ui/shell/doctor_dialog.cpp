#include "ui/shell/doctor_dialog.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QPlainTextEdit>

#include "core/base/install.h"
#include "ui/common/controls.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"

namespace outspan {

DoctorDialog::DoctorDialog(QWidget* parent)
    : QDialog(parent), state_(plain_label("Checking, which takes up to a minute…")), report_(new QPlainTextEdit) {
  setWindowTitle("Check this machine");
  setAttribute(Qt::WA_DeleteOnClose);
  resize(900, 600);
  state_->setObjectName("doctor state");
  state_->setWordWrap(true);
  report_->setAccessibleName("The report");
  report_->setReadOnly(true);
  report_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));

  QPushButton* copy = button("Copy", [this] { QGuiApplication::clipboard()->setText(report_->toPlainText()); });
  copy->setToolTip("Copy the report, for a bug report");
  auto* row = new QHBoxLayout;
  row->addWidget(state_, 1);
  row->addWidget(copy);
  row->addWidget(button("Close", [this] { close(); }));
  auto* column = new QVBoxLayout(this);
  column->addWidget(report_, 1);
  column->addLayout(row);

  connect(&doctor_, &QProcess::readyRead, this, &DoctorDialog::show_output);
  connect(&doctor_, &QProcess::finished, this, &DoctorDialog::show_end);
  connect(&doctor_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
    if (error != QProcess::FailedToStart) return;
    state_->setText(doctor_.program() + " does not start; install it beside the window's program.");
  });
  QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
  if (scratch_.isValid()) variables.insert("TMPDIR", scratch_.path());
  doctor_.setProcessEnvironment(variables);
  doctor_.setProcessChannelMode(QProcess::MergedChannels);
  doctor_.start(qs(outspan_program().string()), {"doctor"});
}

DoctorDialog::~DoctorDialog() {
  doctor_.disconnect(this);
  doctor_.kill();
  doctor_.waitForFinished();
}

void DoctorDialog::show_output() {
  output_ += doctor_.readAll();
  report_->setPlainText(QString::fromUtf8(output_));
  report_->moveCursor(QTextCursor::End);
}

void DoctorDialog::show_end(int status, QProcess::ExitStatus how) {
  if (how == QProcess::CrashExit) report_->appendPlainText("The next check crashed.");
  const bool passed = how == QProcess::NormalExit && status == 0;
  state_->setText(passed ? "Every check passed." : "Something failed. Copy the report into a bug report.");
}

}  // namespace outspan
