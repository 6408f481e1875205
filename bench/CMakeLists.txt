add_executable(squall_bench eigen_product.cpp generated_matrix.cpp main.cpp product.cpp stages.cpp)
target_link_libraries(squall_bench PRIVATE squall::squall squall_kernels benchmark::benchmark Eigen3::Eigen
                                           fmt::fmt)

if(SQUALL_CUDA)
  squall_compile_for_gpu(squall_bench product.cpp)
  target_sources(squall_bench PRIVATE cusparse_product.cu)
  target_compile_definitions(squall_bench PRIVATE SQUALL_BENCH_GPU)
  target_link_libraries(squall_bench PRIVATE CUDA::cusparse)
endif()
