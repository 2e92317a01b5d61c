rockspec_format = "3.0"
package = "lope"
version = "dev-1"

-- For `luarocks make`, which builds the folder that it is run in.
source = { url = "git+file://." }

description = {
  summary = "Character movement for games: turning, walking, collision, routes and crowds",
  license = "MIT",
}

dependencies = { "lua >= 5.4, < 5.5" }

-- Meson has the list of sources, and the flags that keep the bits the same.
build = {
  type = "command",
  build_command = [[rm -rf build/rock &&
    CC="$(CC)" CFLAGS="$(CFLAGS) -I'$(LUA_INCDIR)'" \
    meson setup build/rock --buildtype=plain -Dauto_features=disabled &&
    ninja -C build/rock src/script/lope.so]],
  install = { lib = { lope = "build/rock/src/script/lope.so" } },
}
