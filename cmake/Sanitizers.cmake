set(SQUALL_SANITIZE "" CACHE STRING "What to pass to -fsanitize, such as address,undefined or thread")

if(SQUALL_FUZZ)
  set(SQUALL_SANITIZE address,undefined,fuzzer-no-link)
endif()

if(SQUALL_SANITIZE)
  set(SQUALL_CUDA OFF)
  # With assertions, and with just enough optimisation and debugging information to be quick to build and to run.
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1")
  add_compile_options(-fsanitize=${SQUALL_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(SQUALL_SANITIZED _GLIBCXX_ASSERTIONS)
  if(SQUALL_SANITIZE MATCHES thread)
    add_compile_definitions(SQUALL_THREAD_SANITIZED)
  endif()
  add_link_options(-fsanitize=${SQUALL_SANITIZE})
endif()
