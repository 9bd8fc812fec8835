#pragma once

#include <QObject>
#include <map>
#include <set>

#include "ui/passage/label_editor.h"
#include "ui/session/model_servers.h"
#include "ui/session/session.h"

class QMenu;

namespace outspan {

// The models that propose answers in Label, and what they have proposed so far.
class Proposer : public QObject {
  Q_OBJECT

 public:
  explicit Proposer(Session& session, QObject* parent = nullptr);

  // Lists the models that can answer, with ticks. The choice is kept in the workspace.
  void fill_menu(QMenu& menu);
  // The first that was not trained in this workspace, or else that of `recommended`.
  std::string starting_model() const;

  // One for each model. It asks those that have yet to answer.
  std::vector<Proposal> proposals(const Question& question, const std::string& passage);
  // From 0 to 2: 1 if the models disagree, and the rest for their lack of confidence. Nothing until all have answered.
  std::optional<double> doubt(const Question& question, const std::string& passage) const;
  bool waiting() const { return waiting_ > 0; }
  bool has_models() const { return !models_.empty(); }

 Q_SIGNALS:
  void answered();
  void models_changed();

 private:
  struct Model {
    std::string name;
    std::string model;  // a Hub name or a folder
    Names sources;
    bool trained_here = false;
  };
  using Key = std::pair<std::string, LabelKey>;

  std::vector<Model> offered() const;
  void toggle(const Model& model);

  Session& session_;
  std::vector<Model> models_;
  std::map<Key, std::optional<ServerReply<Prediction>>> replies_;  // empty while it is awaited
  std::map<std::string, QString> failures_;  // each model's first error, which is empty if it answered
  int waiting_ = 0;
};

}  // namespace outspan
