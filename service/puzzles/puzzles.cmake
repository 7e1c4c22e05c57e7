tictactoe_feature(puzzles)
tictactoe_embed(${CMAKE_CURRENT_LIST_DIR}/puzzles.txt ${PROJECT_BINARY_DIR}/generated/puzzles.inc)
target_sources(tictactoe_puzzles PRIVATE ${PROJECT_BINARY_DIR}/generated/puzzles.inc)
