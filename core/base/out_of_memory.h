#pragma once

namespace outspan {

// From now on, a failed allocation throws a std::bad_alloc whose what() tells the user the cause and the remedy.
void explain_out_of_memory();

}  // namespace outspan
