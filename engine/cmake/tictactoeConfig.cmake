# find_package(tictactoe) gives tictactoe::engine, which needs nothing else.
# find_package(tictactoe COMPONENTS client) adds tictactoe::client, which needs gRPC.
include(${CMAKE_CURRENT_LIST_DIR}/engine-targets.cmake)

foreach(component IN LISTS tictactoe_FIND_COMPONENTS)
  if(component STREQUAL "client" AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/client-targets.cmake)
    include(${CMAKE_CURRENT_LIST_DIR}/find_grpc.cmake)
    include(${CMAKE_CURRENT_LIST_DIR}/client-targets.cmake)
  elseif(NOT component STREQUAL "engine" AND tictactoe_FIND_REQUIRED_${component})
    set(tictactoe_FOUND FALSE)
    set(tictactoe_NOT_FOUND_MESSAGE "The component ${component} is not installed.")
  endif()
endforeach()
