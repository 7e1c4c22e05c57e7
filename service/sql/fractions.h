// Columns hold only whole numbers, so a fraction is stored in billionths.
#pragma once

#include <cmath>

#include "service/sql/connection.h"

namespace tictactoe::service {

inline int64_t ToBillionths(double number) { return std::llround(number * 1e9); }

inline double FromBillionths(const SqlValue& value) {
  return static_cast<double>(IntegerOf(value)) / 1e9;
}

}  // namespace tictactoe::service
