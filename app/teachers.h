#pragma once

#include "core/base/names.h"
#include "core/experiment/engine.h"

namespace outspan {

// Has the teachers answer the job's data, and gives it their joint answers as its lessons. Each teacher's are kept in
// the job's folder, so a resumed run reads them instead. Throws InputError if the method and the teachers do not go
// together.
void add_lessons(TrainJob& job, const Names& teachers, Quantize quantize, const std::string& device);

}  // namespace outspan
