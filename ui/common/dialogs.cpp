#include "ui/common/dialogs.h"

#include <QFileDialog>
#include <QInputDialog>
#include <QMessageBox>
#include <QPushButton>

#include "ui/common/widgets.h"

namespace outspan {
namespace {

QFileDialog* file_dialog(QWidget* parent, const QString& title, const QStringList& filters, QFileDialog::FileMode mode,
                         const std::function<void(const std::vector<Path>&)>& chosen) {
  auto* dialog = new QFileDialog(parent, title);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(mode);
  if (!filters.isEmpty()) dialog->setNameFilters(filters);
  QObject::connect(dialog, &QFileDialog::accepted, parent, [=] {
    std::vector<Path> paths;
    for (const QString& file : dialog->selectedFiles()) paths.emplace_back(file.toStdString());
    if (!paths.empty()) attempt(parent, [&] { chosen(paths); });
  });
  return dialog;
}

auto first_to(const std::function<void(const Path&)>& chosen) {
  return [chosen](const std::vector<Path>& paths) { chosen(paths.front()); };
}

}  // namespace

void ask_file_to_save(QWidget* parent, const QString& title, const QString& name, const QStringList& filters,
                      const std::function<void(const Path&)>& chosen) {
  QFileDialog* dialog = file_dialog(parent, title, filters, QFileDialog::AnyFile, first_to(chosen));
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->selectFile(name);
  const auto use_extension = [dialog](const QString& filter) {
    dialog->setDefaultSuffix(filter.section("*.", 1, 1).section(')', 0, 0).trimmed());
  };
  use_extension(filters.value(0));
  QObject::connect(dialog, &QFileDialog::filterSelected, dialog, use_extension);
  dialog->open();
}

void ask_file(QWidget* parent, const QString& title, const QStringList& filters,
              const std::function<void(const Path&)>& chosen) {
  file_dialog(parent, title, filters, QFileDialog::ExistingFile, first_to(chosen))->open();
}

void ask_files(QWidget* parent, const QString& title, const QStringList& filters,
               const std::function<void(const std::vector<Path>&)>& chosen) {
  file_dialog(parent, title, filters, QFileDialog::ExistingFiles, chosen)->open();
}

void ask_folder(QWidget* parent, const QString& title, const std::function<void(const Path&)>& chosen) {
  QFileDialog* dialog = file_dialog(parent, title, {}, QFileDialog::Directory, first_to(chosen));
  dialog->setOption(QFileDialog::ShowDirsOnly);
  dialog->open();
}

void ask_text(QWidget* parent, const QString& title, const QString& label, const QString& text,
              const std::function<void(const QString&)>& typed) {
  auto* dialog = new QInputDialog(parent);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(title);
  dialog->setLabelText(label);
  dialog->setTextValue(text);
  QObject::connect(dialog, &QInputDialog::textValueSelected, parent,
                   [=](const QString& value) { attempt(parent, [&] { typed(value.trimmed()); }); });
  dialog->open();
}

void confirm(QWidget* parent, const QString& question, const QString& verb, const std::function<void()>& confirmed) {
  auto* box = new QMessageBox(QMessageBox::Question, "Outspan", question, QMessageBox::Cancel, parent);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setTextFormat(Qt::PlainText);
  QObject::connect(box->addButton(verb, QMessageBox::DestructiveRole), &QPushButton::clicked, parent,
                   [=] { attempt(parent, confirmed); });
  box->setDefaultButton(QMessageBox::Cancel);
  box->open();
}

}  // namespace outspan
