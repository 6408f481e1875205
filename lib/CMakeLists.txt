add_library(squall STATIC
  check.cpp
  checking/evaluator.cpp
  checking/filters.cpp
  checking/kept.cpp
  checking/operators.cpp
  checking/path.cpp
  checking/results.cpp
  checking/stop_condition.cpp
  comparing/difference.cpp
  intervals.cpp
  listed/import.cpp
  listed/listing.cpp
  lowering/code.cpp
  lowering/guard_index.cpp
  lowering/initial_states.cpp
  lowering/lowered_model.cpp
  lowering/reward_code.cpp
  lowering/state_layout.cpp
  model.cpp
  reduce.cpp
  replace_file.cpp
  search.cpp
  session.cpp
  states.cpp
  structure.cpp)
add_library(squall::squall ALIAS squall)
target_compile_features(squall PUBLIC cxx_std_20)
target_include_directories(squall PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(squall PRIVATE squall_parser squall_kernels $<BUILD_INTERFACE:fmt::fmt>)
