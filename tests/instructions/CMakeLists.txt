add_executable(list-forms list_forms.c)
target_link_libraries(list-forms PRIVATE heddle-ptx)
