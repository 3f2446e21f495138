# Run by CPack on the staged files: gives the documentation the names and compression that Debian expects.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
set(doc ${share}/doc/joinwatch)

file(RENAME ${doc}/CHANGELOG.md ${doc}/changelog)
execute_process(COMMAND gzip --best --no-name ${doc}/changelog ${share}/man/man1/joinwatch.1 COMMAND_ERROR_IS_FATAL ANY)

file(COPY ${CMAKE_CURRENT_LIST_DIR}/copyright DESTINATION ${doc})
# The libraries are packages of their own, but much of these three is in headers, and so is compiled into the program.
file(MAKE_DIRECTORY ${doc}/licences)
foreach(library absl simdjson tomlplusplus)
    file(COPY_FILE /usr/share/doc/lib${library}-dev/copyright ${doc}/licences/${library}.txt)
endforeach()
file(CREATE_LINK ../../common-licenses/GPL-3 ${doc}/LICENSE SYMBOLIC)
