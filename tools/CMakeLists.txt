add_executable(squall_cli arguments.cpp decimal.cpp exports.cpp json_output.cpp main.cpp text_output.cpp)
set_target_properties(squall_cli PROPERTIES OUTPUT_NAME squall)
target_compile_definitions(squall_cli PRIVATE SQUALL_VERSION="${PROJECT_VERSION}")
target_link_libraries(squall_cli PRIVATE squall::squall CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
