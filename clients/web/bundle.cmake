# Bundles the page into FOLDER with ESBUILD, and writes its files to OUT as the entries of a C++ map.
# Each file under assets/ is named after its content, so browsers may keep it for ever.
set(page ${CMAKE_CURRENT_LIST_DIR})
file(REMOVE_RECURSE ${FOLDER})
execute_process(COMMAND ${ESBUILD} main.js styles/main.css --bundle --splitting --minify --format=esm
  --target=es2022 --charset=utf8 --log-level=warning --entry-names=[name]-[hash] --outdir=${FOLDER}/assets
  WORKING_DIRECTORY ${page} COMMAND_ERROR_IS_FATAL ANY)
file(COPY ${page}/static/ DESTINATION ${FOLDER})

file(GLOB script RELATIVE ${FOLDER} ${FOLDER}/assets/main-*.js)
file(GLOB styles RELATIVE ${FOLDER} ${FOLDER}/assets/main-*.css)

# What the first screen imports is asked for at once, and not one round trip later.
file(READ ${FOLDER}/${script} code)
string(REGEX MATCHALL "chunk-[A-Z0-9]+[.]js" chunks "${code}")
list(TRANSFORM chunks REPLACE ".+" "<link rel=\"modulepreload\" href=\"assets/\\0\">")
list(JOIN chunks "" preloads)
configure_file(${page}/index.html ${FOLDER}/index.html @ONLY)

file(GLOB_RECURSE files RELATIVE ${FOLDER} ${FOLDER}/*)
set(entries "")
foreach(file IN LISTS files)
  file(READ ${FOLDER}/${file} hex HEX)
  string(REGEX REPLACE ".." "\\\\x\\0" escaped "${hex}")
  string(APPEND entries "{\"/${file}\", \"${escaped}\"sv},\n")
endforeach()
file(WRITE ${OUT} "${entries}")
