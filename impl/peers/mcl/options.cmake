# The crate links the static library, but would compile all of mcl a second time for the shared one.
function(empty_shared_library)
  if(TARGET mcl_st)
    file(TOUCH ${CMAKE_BINARY_DIR}/empty.cpp)
    set_target_properties(mcl PROPERTIES SOURCES ${CMAKE_BINARY_DIR}/empty.cpp)
  endif()
endfunction()
cmake_language(DEFER CALL empty_shared_library)
