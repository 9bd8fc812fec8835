#pragma once

#include <QWidget>

#include "ui/common/background.h"
#include "ui/session/session.h"

class QComboBox;

namespace outspan {

// Chooses the collection that is being labelled, and adds to it, exports it and removes it.
class CollectionBar : public QWidget {
  Q_OBJECT

 public:
  explicit CollectionBar(Session& session, QWidget* parent = nullptr);

  // Empty if the workspace has none. Its questions have their own labels, not the user's.
  const Dataset& collection() const { return collection_; }
  // Both are stored at once, or throw.
  void add_question(const Question& question);
  void remove_question(const std::string& id);

  // Into the collection in view, or into a new one that is named after the first path.
  void add_documents(const std::vector<Path>& paths);
  // Always into a collection that is named after the file.
  void open_questions(const Path& file);
  void export_to(const Path& file) const;

  void choose_documents();
  void choose_folder();
  void choose_questions();

 Q_SIGNALS:
  void collection_loaded();
  void questions_changed();

 private:
  void load(const std::string& name, std::function<void(const Reporter&)> first = {});

  Session& session_;
  Dataset collection_;
  std::vector<Path> sources_;  // that were opened in this sitting
  QComboBox* names_;
  Background background_;
};

}  // namespace outspan
