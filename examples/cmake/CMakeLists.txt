cmake_minimum_required(VERSION 3.16)
project(sync C)

find_package(clouddns 1.0 REQUIRED)
add_executable(sync ../sync.c)
target_link_libraries(sync PRIVATE clouddns::clouddns)
