# Run with -DPAGE=name: turns name.js and name.css in the working folder into name_page.cpp.

function(as_literal file result)
    file(READ ${file} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    set(${result} "\"${escaped}\"" PARENT_SCOPE)
endfunction()

as_literal(${PAGE}.js script)
as_literal(${PAGE}.css style)
file(WRITE ${PAGE}_page.cpp "#include \"pages/pages.h\"\n"
    "nav::tools::PageCode nav::tools::${PAGE}_page() { return {${script}, ${style}}; }\n")
