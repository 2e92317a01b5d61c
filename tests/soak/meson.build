soak = executable('soak', 'soak.c', c_args: lope_args, dependencies: [lope_script_dep, maths])
test('soak', soak, args: [files('scene.lua'), '0.1'], suite: 'c', timeout: test_timeout)
