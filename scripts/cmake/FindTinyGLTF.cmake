# Only tinygltf's header is used, and most packages of it have no CMake files.

find_path(TINYGLTF_INCLUDE_DIR tiny_gltf.h)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(TinyGLTF REQUIRED_VARS TINYGLTF_INCLUDE_DIR)
