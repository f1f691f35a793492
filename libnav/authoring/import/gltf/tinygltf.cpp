// The library's own code, alone in this file because it is slow to compile. CMakeLists.txt has its settings.
#include <fstream>  // TINYGLTF_NO_FS leaves it out, but the writer still needs it.

#define TINYGLTF_IMPLEMENTATION
#include <tiny_gltf.h>
