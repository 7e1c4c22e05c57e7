#pragma once

#include "service/sql/schema.h"

namespace tictactoe::service {

// The tables that every server has.
Schemas StoreSchemas();

}  // namespace tictactoe::service
