# Each of these is compiled once for each back end.
set(algorithms
  analysis/answer.cpp
  analysis/decomposition.cpp
  analysis/expected_reward.cpp
  analysis/horizon.cpp
  analysis/long_run.cpp
  analysis/reachability.cpp
  analysis/renewal.cpp
  analysis/unknowns.cpp
  engine.cpp
  explore/annotate.cpp
  explore/build.cpp
  explore/search.cpp
  explore/trace.cpp
  graph/attractor.cpp
  graph/graph.cpp
  graph/layers.cpp
  graph/mec.cpp
  graph/scc.cpp
  matrix/merge_targets.cpp
  matrix/segments.cpp
  matrix/system.cpp
  minimise/markov.cpp
  minimise/minimise.cpp
  minimise/refinement.cpp
  minimise/transition_system.cpp
  solve/elimination.cpp
  solve/extrapolation.cpp
  solve/fixed_point.cpp
  solve/policy_iteration.cpp
  solve/relative_iteration.cpp
  solve/uniformisation.cpp)

# Adds to `target` a CUDA compilation of each C++ file given. CMake knows one language for each file, hence the wrappers.
function(squall_compile_for_gpu target)
  foreach(source IN LISTS ARGN)
    set(wrapper ${CMAKE_CURRENT_BINARY_DIR}/gpu/${source}.cu)
    file(CONFIGURE OUTPUT ${wrapper} CONTENT "#include \"${CMAKE_CURRENT_SOURCE_DIR}/${source}\"\n")
    target_sources(${target} PRIVATE ${wrapper})
  endforeach()
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda --expt-relaxed-constexpr>)
endfunction()

add_library(squall_kernels STATIC ${algorithms} executor/cpu_executor.cpp executor/cpu_team.cpp executor/monitor.cpp
  explore/moves.cpp solve/poisson.cpp)
target_include_directories(squall_kernels PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib/include>)
target_compile_options(squall_kernels PRIVATE $<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O3>)
target_link_libraries(squall_kernels PUBLIC OpenMP::OpenMP_CXX)

if(SQUALL_CUDA)
  target_sources(squall_kernels PRIVATE executor/cuda_executor.cu)
  squall_compile_for_gpu(squall_kernels ${algorithms})
  target_link_libraries(squall_kernels PUBLIC CUDA::cudart_static)
else()
  target_sources(squall_kernels PRIVATE executor/no_cuda.cpp)
endif()
