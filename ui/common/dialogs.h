#pragma once

#include <QStringList>
#include <functional>
#include <vector>

#include "core/base/files.h"

class QWidget;

// Each opens a dialog and returns at once. The function is called only if the user accepts; if it throws, the message
// is shown. Filters look like "CSV (*.csv)".

namespace outspan {

// A name without an extension gets the chosen filter's.
void ask_file_to_save(QWidget* parent, const QString& title, const QString& name, const QStringList& filters,
                      const std::function<void(const Path&)>& chosen);
void ask_file(QWidget* parent, const QString& title, const QStringList& filters,
              const std::function<void(const Path&)>& chosen);
void ask_files(QWidget* parent, const QString& title, const QStringList& filters,
               const std::function<void(const std::vector<Path>&)>& chosen);
void ask_folder(QWidget* parent, const QString& title, const std::function<void(const Path&)>& chosen);

// The text comes trimmed.
void ask_text(QWidget* parent, const QString& title, const QString& label, const QString& text,
              const std::function<void(const QString&)>& typed);

// For what cannot be undone: Cancel is the default, and the other button says `verb`.
void confirm(QWidget* parent, const QString& question, const QString& verb, const std::function<void()>& confirmed);

}  // namespace outspan
