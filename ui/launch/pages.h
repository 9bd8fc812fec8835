#pragma once

#include "ui/forms/form.h"

// Each fills an empty form with the rows for one part of the draft.

namespace outspan {

class Session;

// Model, data, rate, epochs and seed, for a draft that fits_short_form.
void fill_short_page(Form& form, Session& session);

void fill_experiment_page(Form& form);
void fill_data_page(Form& form, Session& session);
void fill_model_page(Form& form, const Place& model, Session& session);
void fill_text_page(Form& form);

// The cards of one of a model's stages.
void add_stage_cards(Form& form, const Place& stage);

}  // namespace outspan
