#pragma once

#include <string>

namespace tictactoe::service {

// OpenAPI 3.1 for every route, made from the protos' descriptors and comments.
std::string WriteOpenApi();

}  // namespace tictactoe::service
