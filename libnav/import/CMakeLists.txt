add_library(nav_import OBJECT)
nav_target(nav_import .)
target_link_libraries(nav_import PRIVATE nav::runtime fmt::fmt)
target_link_libraries(nav_bake PRIVATE nav_import)
