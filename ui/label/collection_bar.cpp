#include "ui/label/collection_bar.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QMenu>
#include <QPushButton>
#include <QToolButton>

#include "core/data/read.h"
#include "core/data/write.h"
#include "core/store/labels/collections.h"
#include "ui/common/controls.h"
#include "ui/common/dialogs.h"
#include "ui/common/text.h"
#include "ui/session/file_options.h"

namespace outspan {
namespace {

const std::string collection_setting = "label.collection";

struct LoadedCollection {
  Names names;
  Dataset collection;
  Names notes;
  Names warnings;
};

}  // namespace

CollectionBar::CollectionBar(Session& session, QWidget* parent)
    : QWidget(parent), session_(session), names_(new QComboBox), background_(this) {
  names_->setObjectName("collection");
  names_->setAccessibleName("Collection");
  names_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  names_->setMaximumWidth(260);
  connect(names_, &QComboBox::textActivated, this, [this](const QString& name) { load(name.toStdString()); });
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->addWidget(names_);
  row->addWidget(menu_button("Collection", [this](QMenu& menu) {
    menu.addAction("Add documents…", this, &CollectionBar::choose_documents);
    menu.addAction("Add a folder of documents…", this, &CollectionBar::choose_folder);
    menu.addAction("Open a file of questions…", this, &CollectionBar::choose_questions);
    menu.addSeparator();
    menu.addAction("Start a new collection", this, [this] { load({}); });
    menu.addAction("Remove this collection…", this,
                   [this] {
                     confirm(
                         this,
                         "Remove “" + qs(collection_.name) + "” and the questions that you typed? Your own files stay.",
                         "Remove", [this] {
                           load({}, [workspace = session_.workspace(), name = collection_.name](const Reporter&) {
                             remove_collection(workspace, name);
                           });
                         });
                   })
        ->setDisabled(collection_.passages.empty());
  }));
  QPushButton* save = button("Export…", [this] {
    ask_file_to_save(this, "Export the labelled questions", qs(collection_.name) + "-labelled.json",
                     {"SQuAD JSON (*.json)"}, [this](const Path& file) { export_to(file); });
  });
  row->addWidget(save);
  connect(this, &CollectionBar::collection_loaded, save,
          [this, save] { save->setDisabled(collection_.passages.empty()); });
  load(session.workspace().setting(collection_setting));
}

void CollectionBar::load(const std::string& name, std::function<void(const Reporter&)> first) {
  background_.run(
      [workspace = session_.workspace(), name, first = std::move(first)] {
        LoadedCollection loaded;
        const Reporter reporter{.note = [&](const std::string& text) { loaded.notes.push_back(text); },
                                .warn = [&](const std::string& text) { loaded.warnings.push_back(text); }};
        if (first) first(reporter);
        if (!workspace.read_only() && workspace.setting(collection_setting) != name)
          workspace.set_setting(collection_setting, name);
        loaded.names = collection_names(workspace);
        loaded.collection = load_collection(workspace, name);
        return loaded;
      },
      [this](LoadedCollection loaded) {
        collection_ = std::move(loaded.collection);
        names_->clear();
        names_->addItems(qs_list(loaded.names));
        names_->setCurrentIndex(names_->findText(qs(collection_.name)));
        names_->setHidden(loaded.names.empty());
        if (!loaded.notes.empty()) session_.notify(qs(loaded.notes.front()));
        if (!loaded.warnings.empty()) session_.report_error(qs_list(loaded.warnings).mid(0, 5).join('\n'));
        Q_EMIT collection_loaded();
      });
}

void CollectionBar::add_question(const Question& question) {
  Dataset single{.passages = {collection_.passages.at(question.passage)}, .questions = {question}};
  single.questions.front().passage = 0;
  add_to_collection(session_.workspace(), collection_.name, single);
  collection_.questions.push_back(question);
  Q_EMIT questions_changed();
}

void CollectionBar::remove_question(const std::string& id) {
  outspan::remove_question(session_.workspace(), collection_.name, id);
  std::erase_if(collection_.questions, [&](const Question& question) { return question.id == id; });
  Q_EMIT questions_changed();
}

void CollectionBar::add_documents(const std::vector<Path>& paths) {
  const Path first = fs::weakly_canonical(paths.at(0));
  const Path named = paths.size() > 1          ? first.parent_path().filename()
                     : fs::is_directory(first) ? first.filename()
                                               : first.stem();
  const std::string name = !collection_.passages.empty() ? collection_.name
                           : named.empty()               ? "documents"
                                                         : named.string();
  sources_.insert(sources_.end(), paths.begin(), paths.end());
  load(name, [workspace = session_.workspace(), name, paths](const Reporter& reporter) {
    add_to_collection(workspace, name, passages_of_documents(paths, reporter));
  });
}

void CollectionBar::open_questions(const Path& file) {
  sources_.push_back(file);
  load(dataset_name(file), [workspace = session_.workspace(), file](const Reporter& reporter) {
    // That a question has no answer yet is why it is here, so only the file's faults are told.
    add_to_collection(workspace, dataset_name(file),
                      read_dataset(file, {.warn = reporter.warn}, options_of(load_file_options(workspace), file)));
  });
}

void CollectionBar::export_to(const Path& file) const {
  std::error_code absent;
  if (std::ranges::any_of(sources_, [&](const Path& source) { return fs::equivalent(source, file, absent); }))
    throw InputError("That is the file that these questions came from; choose another name.");
  const Dataset labelled = session_.labels().applied_to(collection_);
  if (labelled.questions.empty()) throw InputError("There is no question to export yet; type one.");
  write_squad(file, labelled);
  session_.notify("Exported " + counted(labelled.questions.size(), "question") + ".");
}

void CollectionBar::choose_documents() {
  ask_files(this, "Add documents", {"Text and Markdown (*.txt *.md *.markdown)", "All files (*)"},
            [this](const std::vector<Path>& files) { add_documents(files); });
}

void CollectionBar::choose_folder() {
  ask_folder(this, "Add a folder of documents", [this](const Path& folder) { add_documents({folder}); });
}

void CollectionBar::choose_questions() {
  ask_file(this, "Open a file of questions", {"All files (*)"}, [this](const Path& file) { open_questions(file); });
}

}  // namespace outspan
