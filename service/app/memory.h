// Keeps the server's limits within the memory that it has.
#pragma once

#include "service/app/flags.h"

namespace tictactoe::service {

// Lowers each limit that would take more than its part of the memory which the machine, the
// container and the process's own limits allow.
void FitToMemory(Flags& flags);

}  // namespace tictactoe::service
