file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)

add_executable(squall_tests ${test_sources} ${support_sources} ${PROJECT_SOURCE_DIR}/tools/decimal.cpp)
target_include_directories(squall_tests PRIVATE ${PROJECT_SOURCE_DIR})
# Test code spends longer in the optimiser than it would save.
target_compile_options(squall_tests PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(
  squall_tests
  PRIVATE squall::squall squall_parser squall_kernels Boost::headers Eigen3::Eigen fmt::fmt
          nlohmann_json::nlohmann_json GTest::gmock GTest::gtest_main)
add_dependencies(squall_tests squall_cli)

# One process runs every test, so CUDA starts once.
add_test(NAME squall_tests COMMAND squall_tests --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
