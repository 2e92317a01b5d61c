cmake_minimum_required(VERSION 3.13)
project(game C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(LOPE REQUIRED IMPORTED_TARGET lope-script)

add_executable(game game.c)
target_link_libraries(game PRIVATE PkgConfig::LOPE)
