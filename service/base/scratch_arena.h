#pragma once

#include <google/protobuf/arena.h>

#include <array>
#include <cstdint>

namespace tictactoe::service {

// A Protobuf arena that starts in the frame which holds it, so that a game's many small messages
// cost no allocation of their own.
class ScratchArena {
 public:
  ScratchArena() : arena_(reinterpret_cast<char*>(block_.data()), sizeof(block_)) {}

  // It lasts as long as the arena.
  template <typename Message>
  Message& New() {
    return *Message::default_instance().New(&arena_);
  }

 private:
  std::array<uint64_t, 512> block_;  // Not chars, since g++ ignores alignas in a coroutine.
  google::protobuf::Arena arena_;
};

}  // namespace tictactoe::service
