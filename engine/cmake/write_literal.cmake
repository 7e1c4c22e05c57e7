# Writes the bytes of the file IN to OUT as a C++ string literal.
file(READ ${IN} hex HEX)
string(REGEX REPLACE ".." "\\\\x\\0" escaped "${hex}")
file(WRITE ${OUT} "\"${escaped}\"\n")
