# The Lua that lope-script makes its own states with. A library takes all three private_lua_ lists.
fs = import('fs')

archives = []
lua_libdir = lua.get_variable(pkgconfig: 'libdir', default_value: '')
foreach name : [lua.name(), 'lua']
  archive = lua_libdir / 'lib@0@.a'.format(name)
  archives += lua_libdir != '' and fs.is_file(archive) ? archive : []
endforeach

# The compiler knows the objcopy for its target. None can hide a name in Mach-O or WebAssembly.
has_private_lua = get_option('private_lua') and archives.length() > 0 and host_machine.system() not in ['darwin', 'emscripten']
if has_private_lua
  asked = run_command(cc.cmd_array(), '-print-prog-name=objcopy', check: false)
  objcopy = find_program(asked.returncode() == 0 ? asked.stdout().strip() : 'objcopy', required: false)
  has_private_lua = objcopy.found()
endif

summary('private Lua', has_private_lua, bool_yn: true)
if get_option('private_lua') and not has_private_lua
  warning(
    'A private Lua needs objcopy and the static library of Lua 5.4. lope-script will link the',
    'installed Lua, and so cannot share a process with another version.',
  )
endif

# A linker must be able to read their symbols, so they are not compiled for LTO.
plain_objects = {
  'c_args': lope_args + cc.get_supported_arguments('-fno-lto'),
  'include_directories': private_include,
  'dependencies': lua_headers,
  'gnu_symbol_visibility': 'hidden',
  'override_options': ['b_lto=false', 'b_sanitize=none', 'b_coverage=false'],
  'pic': true,
  'build_by_default': false,
}
lua_table = static_library('lua-table', 'table.c', kwargs: plain_objects)

if not has_private_lua
  private_lua_sources = []
  private_lua_objects = lua_table.extract_all_objects(recursive: false)
  private_lua_libraries = lua
  host_lua_args = []
  host_lua_link_args = []
  subdir_done()
endif

# Flags such as -m32 choose the format of the objects.
target_args = []
foreach flag : get_option('c_args')
  target_args += flag.startswith('-m') or flag.startswith('--target=') ? flag : []
endforeach

# GNU ld sorts a section named .pdata even in a partial link, and leaves its relocations where they
# were. That scrambles the unwind tables, which longjmp walks at each error of Lua's. So they have
# another name until the link is over.
lua_archive = archives[0]
if windows
  lua_archive = custom_target(
    input: archives[0],
    output: 'unsorted_lua.a',
    command: [objcopy, '--rename-section=.pdata=.unwind', '@INPUT@', '@OUTPUT@'],
  )
endif

# This takes only what the table needs, and so leaves out the libraries io, os, package and debug.
joined_lua = custom_target(
  input: [lua_table, lua_archive],
  output: 'joined.o',
  command: [
    cc.cmd_array(),
    target_args,
    ['-r', '-nostdlib', '-o', '@OUTPUT@'],
    ['-Wl,--whole-archive', '@INPUT0@', '-Wl,--no-whole-archive', '@INPUT1@'],
  ],
)

hide = ['--wildcard', '--localize-symbol=lua*', '--localize-symbol=_lua*']
if windows
  hide += '--rename-section=.unwind=.pdata'
  # The list of a DLL's exports, and MinGW's pointers to data, which a linker merges by name.
  hide += '--remove-section=.drectve'
  foreach name : ['luaP_opmodes', 'luaT_typenames_', 'luai_ctype_']
    section = '.rdata$.refptr.@0@=.rdata$.refptr.lp_@0@'.format(name)
    hide += ['--rename-section', section, '--redefine-sym', section]
    hide += '--redefine-sym=.refptr.@0@=.refptr.lp_@0@'.format(name)
  endforeach
else
  foreach stream : ['stdin', 'stdout', 'stderr']
    hide += '--redefine-sym=@0@=lp_@0@'.format(stream)
  endforeach
endif

private_lua_sources = custom_target(
  input: joined_lua,
  output: 'private_lua.o',
  command: [objcopy, hide, '@INPUT@', '@OUTPUT@'],
)
private_lua_objects = static_library('lua-streams', 'streams.c', kwargs: plain_objects).extract_all_objects(recursive: false)
private_lua_libraries = []

# A weak reference takes nothing from a host's static Lua, and Lope needs libraries that the host
# may not open. This name brings them all, and is no error where there is no Lua.
host_lua_link_args = ['-Wl,-u,luaL_openlibs']

# A host that names no folder for Lua's headers gets those of 5.4. Any that it names comes first.
host_lua_args = []
lua_includedir = lua.get_variable(pkgconfig: 'includedir', default_value: '')
if fs.is_file(lua_includedir / lua.name() / 'lua.h')
  host_lua_args += '-idirafter' + lua_includedir / lua.name()
endif
