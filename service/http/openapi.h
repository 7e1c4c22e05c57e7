#pragma once

#include <span>
#include <string>

#include "service/http/routes.h"

namespace tictactoe::service {

// OpenAPI 3.1 for every route, made from the protos' descriptors and comments.
std::string WriteOpenApi(std::span<const Route> routes);

}  // namespace tictactoe::service
