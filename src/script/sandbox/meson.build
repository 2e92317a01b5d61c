binding_sources += files(
  'budget.c',
  'call_costs.c',
  'deterministic_keys.c',
  'deterministic_math.c',
  'deterministic_sort.c',
  'frozen.c',
  'guards.c',
  'heap_profile.c',
  'pattern.c',
  'quota.c',
  'roots.c',
)
