# What `cmake --install` installs, and `cpack` packs.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# One export file for each library, so that a game can take one without finding what the others need.
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/libnav)
foreach(library runtime text agents bake c)
    if(TARGET nav_${library})
        set_target_properties(nav_${library} PROPERTIES EXPORT_NAME ${library})
        install(TARGETS nav_${library} EXPORT nav_${library} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
        install(EXPORT nav_${library} NAMESPACE nav:: FILE ${library}Targets.cmake DESTINATION ${config_folder})
    endif()
endforeach()
install(DIRECTORY libnav/include/nav TYPE INCLUDE)
if(TARGET nav_c)
    install(DIRECTORY bindings/c/include/nav TYPE INCLUDE)
    install(DIRECTORY bindings DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/libnav
        REGEX "/bindings/c/(CMakeLists.txt|exports.map|include|src)$|/(bin|obj|[.]godot)$" EXCLUDE)
endif()
# No release breaks a program that was written against an earlier one.
write_basic_package_version_file(libnavConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES scripts/cmake/libnavConfig.cmake scripts/cmake/zstd.cmake ${PROJECT_BINARY_DIR}/libnavConfigVersion.cmake
    DESTINATION ${config_folder})

# An archive carries the shared libraries that the programs use, which look there first. Nothing else installs them.
set(bundle_folder ${CMAKE_INSTALL_LIBDIR}/libnav)
foreach(library fmt::fmt zstd::libzstd_shared tomlplusplus::tomlplusplus hwy::hwy draco::draco
        meshoptimizer::meshoptimizer tinyobjloader::tinyobjloader)
    if(TARGET ${library} AND NAV_BUILD_TOOLS)
        get_target_property(type ${library} TYPE)
        if(type STREQUAL "SHARED_LIBRARY")
            install(IMPORTED_RUNTIME_ARTIFACTS ${library}
                LIBRARY DESTINATION ${bundle_folder} COMPONENT bundled EXCLUDE_FROM_ALL
                RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR} COMPONENT bundled EXCLUDE_FROM_ALL)
        elseif(type STREQUAL "UNKNOWN_LIBRARY")
            # Packages that Meson wrote, such as toml++, do not say what kind of library they have.
            get_target_property(file ${library} LOCATION)
            if(file MATCHES "\\.(so|dylib)$")
                install(CODE "file(INSTALL [[${file}]] DESTINATION \"\${CMAKE_INSTALL_PREFIX}/${bundle_folder}\"
                    FOLLOW_SYMLINK_CHAIN)" COMPONENT bundled EXCLUDE_FROM_ALL)
            endif()
        endif()
    endif()
endforeach()
cmake_path(RELATIVE_PATH bundle_folder BASE_DIRECTORY ${CMAKE_INSTALL_BINDIR} OUTPUT_VARIABLE from_programs)
foreach(program navbake navquery navbench navmem)
    if(TARGET ${program})
        set_property(TARGET ${program} APPEND PROPERTY
            INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${from_programs})
        install(TARGETS ${program})
    endif()
endforeach()

# Laid out as in the checkout, so that the pages' links and commands hold.
set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/libnav)
install(FILES README.md DESTINATION ${doc_folder})
install(DIRECTORY docs DESTINATION ${doc_folder})
install(DIRECTORY testdata/sample DESTINATION ${doc_folder}/testdata PATTERN generator EXCLUDE)

# The notices of the code that is compiled in or linked, where the system keeps them as Debian does.
foreach(package libcli11-dev libdraco-dev libflatbuffers-dev libfmt-dev libhwy-dev libmeshoptimizer-dev
        libtinygltf-dev libtinyobjloader-dev libtomlplusplus-dev libxxhash-dev libzstd-dev nlohmann-json3-dev)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION ${doc_folder}/licences RENAME ${package} OPTIONAL)
endforeach()
if(NAV_NOTICES)
    install(DIRECTORY ${NAV_NOTICES}/ DESTINATION ${doc_folder}/licences)
endif()
foreach(package three toml-eslint-parser eslint-visitor-keys)
    install(FILES tools/pages/node_modules/${package}/LICENSE DESTINATION ${doc_folder}/licences RENAME ${package} OPTIONAL)
endforeach()
install(FILES /usr/share/common-licenses/Apache-2.0 DESTINATION ${doc_folder}/licences OPTIONAL)

if(PROJECT_IS_TOP_LEVEL)
    if(WIN32)
        set(CPACK_GENERATOR ZIP)
    elseif(EXISTS /etc/debian_version AND NOT CMAKE_CROSSCOMPILING)
        set(CPACK_GENERATOR DEB TGZ)
    else()
        set(CPACK_GENERATOR TGZ)
    endif()
    file(CONFIGURE OUTPUT bundle.cmake @ONLY CONTENT [[
if(NOT CPACK_GENERATOR STREQUAL "DEB")
    execute_process(COMMAND "@CMAKE_COMMAND@" --install "@PROJECT_BINARY_DIR@" --config "${CPACK_BUILD_CONFIG}"
        --component bundled --prefix "${CPACK_TEMPORARY_DIRECTORY}" OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
endif()
]])
    set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_BINARY_DIR}/bundle.cmake)
    set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
    set(CPACK_PACKAGE_VENDOR "The libnav maintainers")
    set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR})
    set(CPACK_PACKAGE_DESCRIPTION "Bakes OBJ and glTF levels into sparse voxel octrees, and finds paths through them.
Holds navbake, navquery, navbench, navmem, the C++20 libraries and the bindings.")
    string(TOLOWER libnav-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_PACKAGE_FILE_NAME)
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libfmt-dev, libzstd-dev")
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS
        "libtomlplusplus-dev, libhwy-dev, libdraco-dev, libmeshoptimizer-dev, libtinyobjloader-dev")
    # Packaged folders get fixed permissions, whatever the packer's umask.
    set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
        OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
    include(CPack)
endif()
