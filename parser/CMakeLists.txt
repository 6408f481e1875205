find_package(LibArchive REQUIRED)

file(GLOB_RECURSE parser_sources CONFIGURE_DEPENDS *.cpp)
add_library(squall_parser STATIC ${parser_sources})
target_compile_features(squall_parser PUBLIC cxx_std_20)
target_include_directories(squall_parser PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib/include>)
target_link_libraries(squall_parser PRIVATE
  $<BUILD_INTERFACE:fmt::fmt>
  $<BUILD_INTERFACE:Boost::headers>
  $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
  LibArchive::LibArchive)
