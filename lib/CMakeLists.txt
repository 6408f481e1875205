add_library(squall STATIC
  check.cpp
  checking/evaluator.cpp
  checking/filters.cpp
  checking/operators.cpp
  checking/path.cpp
  checking/results.cpp
  checking/stop_condition.cpp
  intervals.cpp
  lowering/code.cpp
  lowering/guard_index.cpp
  lowering/initial_states.cpp
  lowering/lowered_model.cpp
  lowering/state_layout.cpp
  model.cpp
  replace_file.cpp
  session.cpp
  states.cpp
  structure.cpp)
add_library(squall::squall ALIAS squall)
target_compile_features(squall PUBLIC cxx_std_20)
target_include_directories(squall PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(squall PRIVATE squall_parser squall_kernels $<BUILD_INTERFACE:fmt::fmt-header-only>)
