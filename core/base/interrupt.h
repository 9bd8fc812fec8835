#pragma once

namespace outspan {

// Makes SIGINT, SIGTERM and SIGUSR1 (Slurm's warning) ask for a stop. A second SIGINT ends the program at once.
void catch_interrupts();

// Asks for a stop as a signal would, or withdraws the request.
void set_interrupted(bool value);

bool interrupted();

void throw_if_interrupted();

}  // namespace outspan
