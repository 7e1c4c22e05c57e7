// Reads the optional outside test data: JSON lines in the folder that TICTACTOE_ORACLE names.
#pragma once

#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

#include "google/protobuf/struct.pb.h"
#include "google/protobuf/util/json_util.h"
#include "gtest/gtest.h"
#include "tictactoe/engine/types.h"

namespace tictactoe::testing {

struct OracleEntry {
  google::protobuf::Struct json;

  std::string Text(const std::string& key) const { return json.fields().at(key).string_value(); }

  std::vector<uint64_t> Numbers(const std::string& key) const {
    std::vector<uint64_t> numbers;
    for (const auto& value : json.fields().at(key).list_value().values())
      numbers.push_back(static_cast<uint64_t>(value.number_value()));
    return numbers;
  }

  std::vector<Move> Moves(const std::string& key) const {
    std::vector<Move> moves;
    for (const auto& value : json.fields().at(key).list_value().values()) {
      const auto& pair = value.list_value().values();
      moves.push_back(MoveAt(static_cast<int>(pair[0].number_value()),
                             static_cast<int>(pair[1].number_value())));
    }
    return moves;
  }
};

class OracleTest : public ::testing::Test {
 protected:
  void SetUp() override {
    if (std::getenv("TICTACTOE_ORACLE") == nullptr) GTEST_SKIP() << "TICTACTOE_ORACLE is not set";
  }

  static std::vector<OracleEntry> Read(const std::string& name) {
    std::vector<OracleEntry> entries;
    std::ifstream file(std::string(std::getenv("TICTACTOE_ORACLE")) + "/" + name);
    for (std::string line; std::getline(file, line);) {
      EXPECT_TRUE(
          google::protobuf::util::JsonStringToMessage(line, &entries.emplace_back().json).ok());
    }
    EXPECT_FALSE(entries.empty()) << name;
    return entries;
  }
};

}  // namespace tictactoe::testing
