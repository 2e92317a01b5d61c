/* global addToLibrary, HEAPU8, HEAPU32, UTF8ToString */
// An Emscripten library: iconv into UTF-8, by the browser's own decoder. The C library's would add
// 125 kB of tables to each download. A converter is the address of its encoding's name.
addToLibrary({
  js_iconv_open: (to, from) => from,
  js_iconv_close: () => 0,
  js_iconv__deps: ["$UTF8ToString"],
  js_iconv: (converter, from, fromLeft, to, room) => {
    const name = UTF8ToString(converter);
    const bytes = new DataView(HEAPU8.buffer, HEAPU32[from / 4], HEAPU32[fromLeft / 4]);
    let text = "";
    try {
      if (name.startsWith("UTF-16"))
        text = new TextDecoder(name, { fatal: true, ignoreBOM: true }).decode(bytes);
      else
        for (let at = 0; at < bytes.byteLength; at += 4)
          text += String.fromCodePoint(bytes.getUint32(at, name.endsWith("LE")));
    } catch {
      return -1;
    }
    const target = HEAPU8.subarray(HEAPU32[to / 4], HEAPU32[to / 4] + HEAPU32[room / 4]);
    HEAPU32[to / 4] += new TextEncoder().encodeInto(text, target).written;
    return 0;
  },
});
