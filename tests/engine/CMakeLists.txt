tictactoe_test(engine_tests SHARDS 2
  SOURCES notation_test.cc proofs_test.cc records_test.cc rules_test.cc search_test.cc
  LIBRARIES tictactoe_ugi protobuf::libprotobuf)
target_compile_options(engine_tests PRIVATE -O1)
