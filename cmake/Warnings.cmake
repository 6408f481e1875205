set(cxx_warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion)
# The host code that nvcc generates trips -Wpedantic and -Wconversion.
set(cuda_warnings -Xcompiler=-Wall,-Wextra,-Wshadow)

if(SQUALL_WERROR)
  list(APPEND cxx_warnings -Werror)
  list(APPEND cuda_warnings -Werror=all-warnings -Xcompiler=-Werror)
endif()

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${cxx_warnings}>" "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_warnings}>")
