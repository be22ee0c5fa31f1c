# find_package(clinfo-plus) gives the header-only target clinfo-plus::clinfo-plus.
include(CMakeFindDependencyMacro)
find_dependency(OpenCL)

if(NOT TARGET clinfo-plus::clinfo-plus)
  get_filename_component(_clinfo_plus_include "${CMAKE_CURRENT_LIST_DIR}/../../../include" ABSOLUTE)
  add_library(clinfo-plus::clinfo-plus INTERFACE IMPORTED)
  set_target_properties(clinfo-plus::clinfo-plus PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${_clinfo_plus_include}"
    INTERFACE_LINK_LIBRARIES OpenCL::OpenCL)
  unset(_clinfo_plus_include)
endif()
