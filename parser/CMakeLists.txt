add_library(squall_parser STATIC
  diagnostics.cpp
  expression.cpp
  folding.cpp
  number.cpp
  source.cpp
  prism/composition.cpp
  prism/declaration_grammar.cpp
  prism/expression_reader.cpp
  prism/model_builder.cpp
  prism/operator_reader.cpp
  prism/operator_resolver.cpp
  prism/properties_builder.cpp
  prism/properties_reader.cpp
  prism/resolver.cpp
  prism/system_reader.cpp
  prism/tokens.cpp)
target_compile_features(squall_parser PUBLIC cxx_std_20)
target_include_directories(squall_parser PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib/include>)
target_link_libraries(squall_parser PRIVATE
  $<BUILD_INTERFACE:fmt::fmt-header-only>
  $<BUILD_INTERFACE:Boost::headers>)
