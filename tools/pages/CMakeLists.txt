find_program(ESBUILD esbuild REQUIRED)
find_path(THREE_PARENT three/build/three.module.js PATHS /usr/share/javascript REQUIRED
    DOC "The folder that holds three.js r111, in a folder named three")

add_library(nav_pages STATIC)
target_include_directories(nav_pages PUBLIC ${PROJECT_SOURCE_DIR}/tools)

# Bundles a folder's main.ts, with the scripts and styles that it imports, into the function `<page>_page`.
function(nav_page page)
    file(GLOB_RECURSE inputs CONFIGURE_DEPENDS ${page}/* shared/*)
    add_custom_command(OUTPUT ${page}_page.cpp BYPRODUCTS ${page}.js ${page}.css
        COMMAND ${ESBUILD} ${CMAKE_CURRENT_SOURCE_DIR}/${page}/main.ts --outfile=${page}.js --bundle --minify
            --target=es2020 --log-level=warning --alias:three=${THREE_PARENT}/three/build/three.module.js
        COMMAND ${CMAKE_COMMAND} -DPAGE=${page} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
        DEPENDS ${inputs} embed.cmake
        COMMENT "Bundling the page ${page}" VERBATIM)
    target_sources(nav_pages PRIVATE ${page}_page.cpp)
endfunction()

nav_page(viewer)
nav_page(reports)
