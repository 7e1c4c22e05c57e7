// A Jansson value that frees itself.
#pragma once

#include <jansson.h>

#include <memory>

namespace tictactoe::service {

struct JsonDeleter {
  void operator()(json_t* value) const { json_decref(value); }
};
using OwnedJson = std::unique_ptr<json_t, JsonDeleter>;

}  // namespace tictactoe::service
