# Run with -P: writes OUTPUT, a C file with the bytes of INPUT as SYMBOL, and SYMBOL_size.
file(READ ${INPUT} bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(WRITE ${OUTPUT} "const unsigned char ${SYMBOL}[] = {${bytes}};
const unsigned long ${SYMBOL}_size = sizeof ${SYMBOL};\n")
