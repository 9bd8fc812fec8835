#pragma once

#include <QString>

// Numbers as the window writes them, whatever the user's locale.

namespace outspan {

// "12,345".
QString grouped(std::size_t count);

// "1,287.25".
QString grouped(double value, int decimals);

// "0.25", "12000", "3e-5".
QString number_text(double value, int digits = 6);

}  // namespace outspan
