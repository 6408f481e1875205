# Decides SQUALL_CUDA. Where it ends up on, the CUDA language and the CUDA:: targets are ready for use.

if(NOT DEFINED SQUALL_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    set(cuda_detected ON)
  endif()
endif()
option(SQUALL_CUDA "Build the GPU back end" ${cuda_detected})

if(NOT SQUALL_CUDA)
  message(STATUS "Squall: building for the CPU only")
  return()
endif()

# Enabling the language fills in the compiler's own default, so look for the user's choice first.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(choose_architectures ON)
endif()
enable_language(CUDA)

if(choose_architectures)
  # CMake's own "native" needs version 3.24, and fails where there is no GPU.
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE gpus ERROR_QUIET)
  string(REGEX MATCH "^[0-9.\n]+$" gpus "${gpus}")
  string(REPLACE "." "" gpus "${gpus}")
  string(REGEX MATCHALL "[0-9]+" architectures "${gpus}")
  list(REMOVE_DUPLICATES architectures)
  if(NOT architectures)
    set(architectures 90) # A bare number also embeds PTX, which later GPUs compile when they load it.
  endif()
  set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "CUDA architectures" FORCE)
endif()

if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)
  message(STATUS "Squall: building for the CPU only, as CUDA ${CMAKE_CUDA_COMPILER_VERSION} lacks C++20 (12 has it)")
  set(SQUALL_CUDA OFF)
  return()
endif()

find_package(CUDAToolkit REQUIRED)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
set(CMAKE_CUDA_EXTENSIONS OFF)
# CMake learnt this flag in 3.25.2.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
message(STATUS "Squall: building with CUDA ${CUDAToolkit_VERSION} for architectures ${CMAKE_CUDA_ARCHITECTURES}")
