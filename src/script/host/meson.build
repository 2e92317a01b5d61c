binding_sources += files(
  'files.c',
  'functions.c',
  'interpreter.c',
  'script.c',
  'trees.c',
  'values.c',
)
