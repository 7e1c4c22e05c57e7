#pragma once

#include "service/store/database.h"

namespace tictactoe::service {

// A backend whose games last as long as it does.
Backend OpenMemory();

}  // namespace tictactoe::service
