binding_sources += files(
  'convert.c',
  'files.c',
  'functions.c',
  'interpreter.c',
  'script.c',
  'values.c',
)
