cmake_minimum_required(VERSION 3.25)
include(cmake/version.cmake)
project(tictactoe_engine VERSION ${TICTACTOE_VERSION} LANGUAGES CXX)
include(cmake/settings.cmake)

include(cmake/embed.cmake)
tictactoe_embed(src/network/pattern_weights.bin pattern_weights.inc)
tictactoe_embed(src/book/book.txt book.inc)

file(GLOB sources CONFIGURE_DEPENDS src/*/*.cc)
add_library(tictactoe_engine STATIC ${sources} book.inc pattern_weights.inc)
add_library(tictactoe::engine ALIAS tictactoe_engine)
set_target_properties(tictactoe_engine PROPERTIES EXPORT_NAME engine)
target_compile_features(tictactoe_engine PUBLIC cxx_std_20)
# CI's sanitizer builds are unoptimised, to compile sooner. A search would crawl.
target_compile_options(tictactoe_engine PRIVATE $<$<CONFIG:Check>:-O2>)
target_include_directories(tictactoe_engine
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/tictactoe)
write_basic_package_version_file(tictactoeConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS tictactoe_engine EXPORT engine-targets)
install(EXPORT engine-targets NAMESPACE tictactoe:: DESTINATION ${package_dir})
install(FILES cmake/tictactoeConfig.cmake ${PROJECT_BINARY_DIR}/tictactoeConfigVersion.cmake
        DESTINATION ${package_dir})
install(DIRECTORY include/ TYPE INCLUDE)

# The programs, which a project that only wants the library does not get.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT TICTACTOE_BUILD_SERVICE)
  return()
endif()
find_package(Threads REQUIRED)

# These compute what the project ships, and are built only when they are named.
add_executable(tictactoe-train EXCLUDE_FROM_ALL
  training/gradient.cc training/learner.cc training/main.cc training/self_play.cc training/trainer.cc
  training/weights.cc)
add_executable(tictactoe-book EXCLUDE_FROM_ALL training/book_main.cc)
add_executable(tictactoe-puzzles EXCLUDE_FROM_ALL training/puzzles_main.cc)
foreach(program tictactoe-train tictactoe-book tictactoe-puzzles)
  target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${program} PRIVATE tictactoe::engine Threads::Threads)
endforeach()
# The trainer runs where it is built, so it may use every instruction that the processor has.
target_compile_options(tictactoe-train PRIVATE -march=native -ffp-contract=fast -fno-math-errno -fno-trapping-math)

add_library(tictactoe_ugi STATIC program/ugi.cc)
target_link_libraries(tictactoe_ugi PUBLIC tictactoe::engine Threads::Threads)
target_include_directories(tictactoe_ugi PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(tictactoe_ugi PRIVATE TICTACTOE_VERSION="${PROJECT_VERSION}")

find_package(absl CONFIG QUIET)
if(NOT absl_FOUND)
  message(STATUS "Abseil was not found, so tictactoe-engine will not be built")
  return()
endif()

add_subdirectory(command_line)
add_subdirectory(files)

add_executable(tictactoe-engine program/main.cc)
target_link_libraries(tictactoe-engine PRIVATE tictactoe_command_line tictactoe_files tictactoe_ugi)
install(TARGETS tictactoe-engine)
