# Generated headers assert the exact FlatBuffers version, so they are made in the build and never committed.

file(GLOB schemas CONFIGURE_DEPENDS *.fbs)
set(headers)
foreach(schema IN LISTS schemas)
    get_filename_component(name ${schema} NAME_WE)
    set(header ${CMAKE_CURRENT_BINARY_DIR}/${name}_generated.h)
    add_custom_command(OUTPUT ${header}
        COMMAND ${NAV_FLATC} --cpp --scoped-enums -o ${CMAKE_CURRENT_BINARY_DIR} ${schema}
        DEPENDS ${schemas} VERBATIM)
    list(APPEND headers ${header})
endforeach()
add_custom_target(nav_schemas DEPENDS ${headers})
