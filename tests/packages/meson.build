# scripts/packages builds these outside the project. Here they are for the linters.
executable('game', 'game.c', c_args: lope_args, dependencies: lope_script_dep)
executable('lua_game', 'lua_game.c', c_args: lope_args, dependencies: [lope_script_dep, lua])
executable('herd', 'herd.c', c_args: lope_args, dependencies: lope_dep)
