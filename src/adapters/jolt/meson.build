has_jolt = false
