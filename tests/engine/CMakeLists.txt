tictactoe_test(engine_tests SHARDS 2
  SOURCES match_test.cc notation_test.cc proofs_test.cc records_test.cc rules_test.cc search_test.cc teaching_test.cc
    ${PROJECT_SOURCE_DIR}/engine/training/weights.cc
  LIBRARIES tictactoe_ugi protobuf::libprotobuf)
target_include_directories(engine_tests PRIVATE ${PROJECT_SOURCE_DIR}/engine)
set_target_properties(engine_tests PROPERTIES UNITY_BUILD ON)
target_compile_options(engine_tests PRIVATE -O1)
# Started first, these use the processor while the fault runs wait.
set_tests_properties(engine_tests.1 engine_tests.2 PROPERTIES COST 1000)
