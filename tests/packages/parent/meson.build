# A game with Lope as its subproject. scripts/packages adds the sources and the wrap.
project('game', 'c')

executable('herd', 'herd.c', dependencies: dependency('lope'))
executable('game', 'game.c', dependencies: dependency('lope-script'))
