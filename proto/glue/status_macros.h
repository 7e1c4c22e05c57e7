// Early returns for absl::Status and absl::StatusOr. The CO_ forms are for coroutines.
#pragma once

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

#define RETURN_IF_ERROR(expression) TICTACTOE_IF_ERROR(return, expression)
#define CO_RETURN_IF_ERROR(expression) TICTACTOE_IF_ERROR(co_return, expression)

// `target` is a variable or a declaration. Each of these is several statements, so it needs braces
// under an `if`.
#define ASSIGN_OR_RETURN(target, expression) \
  TICTACTOE_ASSIGN_OR(return, TICTACTOE_JOIN(result, __LINE__), target, expression)
#define CO_ASSIGN_OR_RETURN(target, expression) \
  TICTACTOE_ASSIGN_OR(co_return, TICTACTOE_JOIN(result, __LINE__), target, expression)

#define TICTACTOE_JOIN_AGAIN(a, b) a##b
#define TICTACTOE_JOIN(a, b) TICTACTOE_JOIN_AGAIN(a, b)
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are keywords and declarations.
#define TICTACTOE_IF_ERROR(leave, expression)    \
  do {                                           \
    absl::Status status_to_check = (expression); \
    if (!status_to_check.ok()) {                 \
      leave status_to_check;                     \
    }                                            \
  } while (false)
#define TICTACTOE_ASSIGN_OR(leave, result, target, expression) \
  auto result = (expression);                                  \
  if (!result.ok()) leave result.status();                     \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
