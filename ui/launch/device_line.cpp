#include "ui/launch/device_line.h"

#include <QBoxLayout>
#include <QShowEvent>

#include "core/base/install.h"
#include "core/base/json.h"
#include "core/base/process.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"

namespace outspan {
namespace {

struct DeviceAnswer {
  Names facts;
  Names troubles;
};

DeviceAnswer ask_doctor(const Names& command) {
  const ProcessResult result = run_process(command);
  const Json report = Json::parse(result.out, nullptr, /*allow_exceptions=*/false);
  if (!report.is_object()) return {{}, {"The device cannot be looked at. " + result.err}};
  if (result.status != 0) return {{}, {report.at("checks").at(0).at("detail")}};

  DeviceAnswer answer;
  answer.facts.push_back(strf("{}; {} free now.", report.at("description").get<std::string>(),
                              size_text(report.at("free_bytes").get<double>())));
  if (report.at("fell_back") == true) answer.troubles.push_back(report.at("why_cpu"));
  for (const Json& model : report.at("models")) {
    (model.at("fits") == false ? answer.troubles : answer.facts).push_back(model.at("detail"));
  }
  return answer;
}

}  // namespace

DeviceLine::DeviceLine(QWidget* parent) : QWidget(parent), facts_(plain_label()), trouble_(new Notice), asking_(this) {
  facts_->setObjectName("device facts");
  facts_->setWordWrap(true);
  trouble_->setObjectName("device trouble");
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->addWidget(facts_);
  column->addWidget(trouble_);
  connect(&asking_, &Background::failed, this, [this](const QString& message) {
    facts_->clear();
    trouble_->say(message, Notice::Tone::warning);
  });
}

void DeviceLine::ask_about(const std::string& device, const Names& models) {
  Names command{outspan_program(), "doctor", "--no-checks", "--json", "--device", device};
  for (const std::string& model : models) command.push_back("--model=" + model);
  if (std::exchange(command_, command) != command && isVisible()) ask();
}

void DeviceLine::showEvent(QShowEvent* event) {
  QWidget::showEvent(event);
  if (!command_.empty() && !event->spontaneous()) ask();
}

void DeviceLine::ask() {
  asking_.run([command = command_] { return ask_doctor(command); },
              [this](const DeviceAnswer& answer) {
                facts_->setText(qs_list(answer.facts).join('\n'));
                facts_->setVisible(!answer.facts.empty());
                trouble_->say(qs_list(answer.troubles).join('\n').trimmed(), Notice::Tone::warning);
              });
}

}  // namespace outspan
