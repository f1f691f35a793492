# The pages' libraries and their bundler come from npm, at the versions in the lock file.
set(modules ${CMAKE_CURRENT_SOURCE_DIR}/node_modules)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS package-lock.json)
find_program(NPM NAMES npm.cmd npm)
find_program(NODE NAMES node nodejs)
if(NPM AND ${CMAKE_CURRENT_SOURCE_DIR}/package-lock.json IS_NEWER_THAN ${modules}/.package-lock.json)
    execute_process(COMMAND ${NPM} ci --ignore-scripts --loglevel error WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        OUTPUT_QUIET)
endif()
if(NOT NODE OR NOT EXISTS ${modules}/.package-lock.json)
    message(WARNING "libnav: the programs will lack their HTML pages. For those, install Node.js, run `npm ci` in "
        "tools/pages, and configure again.")
    set(modules "")
endif()

add_library(nav_pages STATIC)
target_include_directories(nav_pages PUBLIC ${PROJECT_SOURCE_DIR}/tools)

# Bundles a folder's main.ts, with the scripts and styles that it imports, into the function `<page>_page`.
function(nav_page page)
    if(NOT modules)
        file(CONFIGURE OUTPUT no_${page}_page.cpp
            CONTENT "#include \"pages/pages.h\"\nnav::tools::PageCode nav::tools::${page}_page() { return {}; }\n")
        target_sources(nav_pages PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/no_${page}_page.cpp)
        return()
    endif()
    file(GLOB_RECURSE inputs CONFIGURE_DEPENDS ${page}/* shared/*)
    add_custom_command(OUTPUT ${page}_page.cpp BYPRODUCTS ${page}.js ${page}.css
        COMMAND ${NODE} ${modules}/esbuild/bin/esbuild ${CMAKE_CURRENT_SOURCE_DIR}/${page}/main.ts --outfile=${page}.js
            --bundle --minify --target=es2020 --log-level=warning
        COMMAND ${CMAKE_COMMAND} -DPAGE=${page} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
        DEPENDS ${inputs} embed.cmake package-lock.json
        COMMENT "Bundling the page ${page}" VERBATIM)
    target_sources(nav_pages PRIVATE ${page}_page.cpp)
endfunction()

nav_page(viewer)
nav_page(reports)
