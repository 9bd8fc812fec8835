#pragma once

#include "ui/forms/draft.h"
#include "ui/session/session.h"

// Questions about a draft, and changes to it, that need no widget.

namespace outspan {

// A baseline and a model fine-tuned from it, on the opened data, or on the sample if none is open.
Json starter_experiment(const DataGroups& opened);

// Whether the short form shows all that the draft trains.
bool fits_short_form(const Draft& draft);

// Gives the starter other data, and keeps the choices that still make sense.
void renew_starter_data(Draft& draft, const DataGroups& opened);

// Each is "group/dataset".
void train_starter_on(Draft& draft, Names datasets);

// Points each of the document's groups at the opened data of that role. `shipped_too` replaces the sample as well.
// Without validation data, a part of the training data is held out to evaluate on.
Json with_opened_data(Json document, const DataGroups& opened, bool shipped_too);

// Each group, followed by "group/dataset" for each of its datasets.
Names data_choices(const Draft& draft);

// A stage's `data` for these "group/dataset" names. A group that is there whole goes by its own name.
Json data_uses(const Draft& draft, const Names& datasets);

// The datasets that a stage trains on.
Names datasets_in(const Draft& draft, const Place& stage);

// The names of the models before this one.
Names earlier_models(const Draft& draft, const Place& model);

// Renames a model, and every mention of it.
void rename_model(Draft& draft, const Place& model, const std::string& name);

// Adds the model, with a number after its name if that is taken.
void add_model(Draft& draft, Json model);

// A stage that trains on the group that seems meant for it.
Json new_stage(const Draft& draft, bool pretraining);

// Returns the place of the model that changed. Throws InputError if the draft has no such stage.
Place apply_rate(Draft& draft, const RateRequest& request);

}  // namespace outspan
