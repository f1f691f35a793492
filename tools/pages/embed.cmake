# Run with -DPAGE=name: turns name.js and name.css in the working folder into name_page.cpp.

# The bytes are a list of numbers, because MSVC refuses a string literal of more than 64 KiB.
function(as_array name file)
    file(READ ${file} hex HEX)
    string(REGEX REPLACE "(................................)" "\\1\n" hex "${hex}")
    string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," numbers "${hex}")
    set(${name} "const unsigned char ${name}[] = {${numbers}0};\n" PARENT_SCOPE)
endfunction()

as_array(script ${PAGE}.js)
as_array(style ${PAGE}.css)
file(WRITE ${PAGE}_page.cpp "#include \"pages/pages.h\"\n"
    "nav::tools::PageCode nav::tools::${PAGE}_page() {\nstatic ${script}static ${style}"
    "return {reinterpret_cast<const char*>(script), reinterpret_cast<const char*>(style)};\n}\n")
