# Usage: cmake -DOUTPUT=FILE -P embed.cmake
# Writes the C file that holds the page's files, as tools/view/assets.h declares them.
set(page_markup page.html)
set(page_style theme.css base.css side.css overview.css panes.css inspector.css narrow.css
               code.css)
set(page_script dom.js model.js list.js syntax.js rows.js threads.js warp.js inspector.js
                overview.js search.js viewer.js keys.js main.js)

set(text "#include \"tools/view/assets.h\"\n")
foreach(name page_markup page_style page_script)
  string(APPEND text "const char ${name}[] =\n")
  foreach(file ${${name}})
    file(READ ${CMAKE_CURRENT_LIST_DIR}/${file} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND text "\"${bytes}\"\n")
  endforeach()
  string(APPEND text ";\n")
endforeach()
file(WRITE ${OUTPUT} "${text}")
