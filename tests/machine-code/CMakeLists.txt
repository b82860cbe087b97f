# Compiled, and never run: machine-code.test.js reads it.
add_library(planted-kernels STATIC)
gridfit_target_hip_sources(planted-kernels planted.cpp)
