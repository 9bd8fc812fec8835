#include "ui/shell/job_status.h"

#include <QBoxLayout>
#include <QProgressBar>
#include <QToolButton>
#include <algorithm>

#include "core/base/install.h"
#include "core/store/runs/runs.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"

namespace outspan {

JobStatus::JobStatus(QWidget* parent)
    : QWidget(parent), job_(new QToolButton), bar_(new QProgressBar), device_(muted_label()) {
  job_->setAutoRaise(true);
  job_->setToolTip("Show the queue");
  bar_->setRange(0, 1000);
  bar_->setFixedSize(140, fontMetrics().height() / 2 + 2);
  bar_->setTextVisible(false);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(0, 0, 6, 0);
  layout->addWidget(job_);
  layout->addWidget(bar_);
  layout->addWidget(device_);
  connect(job_, &QToolButton::clicked, this, &JobStatus::clicked);
  show_jobs({});

  connect(&probe_, &QProcess::finished, this, [this] {
    const QStringList devices = QString::fromUtf8(probe_.readAllStandardOutput()).trimmed().split('\n');
    device_->setText(devices.size() > 1 ? devices.front() + qs(strf(" and {} more", devices.size() - 1))
                                        : devices.front());
    device_->setToolTip(plain_tip(devices.join('\n')));
  });
  probe_.start(qs(outspan_program().string()), {"work", "--show-device"});
}

JobStatus::~JobStatus() {
  probe_.kill();
  probe_.waitForFinished();
}

void JobStatus::show_jobs(const Snapshot& snapshot) {
  const auto first = std::ranges::find_if(snapshot.runs, &Run::alive);
  const auto running = std::ranges::count_if(snapshot.runs, &Run::alive);
  const auto queued = std::ranges::count(snapshot.runs, RunState::queued, &Run::state);
  QStringList parts;
  if (running > 0) {
    const QString name = fontMetrics().elidedText(qs(first->name), Qt::ElideRight, 240);
    parts << name + qs(strf(": {}%", static_cast<int>(100 * first->share)));
    if (first->seconds_left) parts << qs(duration_text(*first->seconds_left) + " left");
    if (running > 1) parts << qs(strf("{} more running", running - 1));
    bar_->setValue(qRound(1000 * first->share));
  }
  if (queued > 0) parts << qs(strf("{} queued", queued));
  job_->setText(parts.isEmpty() ? "No jobs" : plain_caption(parts.join(", ")));
  bar_->setVisible(running > 0);
}

}  // namespace outspan
