# CPack runs this on the files that it is about to pack. It adds those that only a .deb has.
set(root ${CPACK_TEMPORARY_DIRECTORY})
set(here ${CMAKE_CURRENT_LIST_DIR})

function(write_compressed path text)
  file(WRITE ${path} "${text}")
  execute_process(COMMAND gzip --best --no-name ${path} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Both services run as one user, on one store, with the same few rights.
file(READ ${here}/confinement.conf CONFINEMENT)
foreach(unit tictactoe.service tictactoe-backup.service tictactoe-backup.timer)
  configure_file(${here}/${unit} ${root}/lib/systemd/system/${unit} @ONLY NO_SOURCE_PERMISSIONS)
endforeach()

function(write_man_page program summary)
  execute_process(COMMAND help2man --no-info --name=${summary} ${root}/usr/bin/${program}
                  OUTPUT_VARIABLE page COMMAND_ERROR_IS_FATAL ANY)
  # Otherwise the lines of examples run together, and flags are broken by hyphens.
  string(REGEX REPLACE "\n.IP\n(tictactoe|printf)" "\n.IP\n.nf\n\\1" page "${page}")
  string(REGEX REPLACE "\n[.](PP|SS)" "\n.fi\n.\\1" page "${page}")
  string(REPLACE "\n.SH NAME" "\n.nh\n.ad l\n.SH NAME" page "${page}")
  write_compressed(${root}/usr/share/man/man1/${program}.1 "${page}")
endfunction()
write_man_page(tictactoe "play classic and Ultimate tic-tac-toe in a terminal")
write_man_page(tictactoe-engine "analyse and play tic-tac-toe with no server")
write_man_page(tictactoe-match "play tic-tac-toe engines against each other")
write_man_page(tictactoe-server "serve classic and Ultimate tic-tac-toe")

set(docs ${root}/usr/share/doc/tictactoe)
file(READ ${here}/../CHANGELOG.md changes)
write_compressed(${docs}/changelog "${changes}")
string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
write_compressed(${docs}/changelog.Debian "\
tictactoe (${CPACK_PACKAGE_VERSION}-${CPACK_DEBIAN_PACKAGE_RELEASE}) unstable; urgency=medium

  * See changelog.gz, which has any step that an upgrade needs.

 -- ${CPACK_PACKAGE_CONTACT}  ${now}
")
file(WRITE ${root}/usr/share/lintian/overrides/tictactoe "\
# It is not uploaded to Debian, and so closes none of Debian's bugs.
tictactoe: initial-upload-closes-no-bugs *
")
