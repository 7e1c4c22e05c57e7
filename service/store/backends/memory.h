#pragma once

#include "service/store/database.h"

namespace tictactoe::service {

// A backend whose games last as long as it does. Its calls never wait, and any thread may make
// them.
Backend OpenMemory();

}  // namespace tictactoe::service
