#pragma once

#include "core/base/names.h"
#include "core/base/reporter.h"
#include "core/data/dataset.h"
#include "core/store/workspace.h"

namespace outspan {

// A collection is a copy of the user's passages and questions that is being labelled. It exists while it has passages.

Names collection_names(const Workspace& workspace);

// With its questions' own labels; labels.h has the user's. Passages without a question are kept.
Dataset load_collection(const Workspace& workspace, const std::string& name);

// A passage that is there already, by title and text, is not added again, nor is a question that it has. An id that
// another question has taken gets a number.
void add_to_collection(const Workspace& workspace, const std::string& name, const Dataset& more);

void remove_question(const Workspace& workspace, const std::string& name, const std::string& id);
// Labels stay, since results may have been scored on the same questions.
void remove_collection(const Workspace& workspace, const std::string& name);

// The passages of text and Markdown files, or folders of them. A passage's title is its file's name.
Dataset passages_of_documents(const std::vector<Path>& paths, const Reporter& reporter);

// Its id follows from its words.
Question new_question(const Dataset& collection, std::uint32_t passage, std::string_view text);

}  // namespace outspan
