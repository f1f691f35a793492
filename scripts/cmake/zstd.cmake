# Defines nav::zstd, once zstd has been found. Its own target's name depends on its release, and on how it was built.

foreach(_libnav_zstd IN ITEMS zstd::libzstd zstd::libzstd_shared zstd::libzstd_static)
    if(TARGET ${_libnav_zstd} AND NOT TARGET nav::zstd)
        add_library(nav::zstd INTERFACE IMPORTED)
        set_target_properties(nav::zstd PROPERTIES INTERFACE_LINK_LIBRARIES ${_libnav_zstd})
    endif()
endforeach()
