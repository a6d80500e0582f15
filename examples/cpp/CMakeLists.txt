cmake_minimum_required(VERSION 3.25)
project(forecast LANGUAGES CXX)

find_package(porograph 0.1 REQUIRED)
add_executable(forecast forecast.cpp)
target_link_libraries(forecast PRIVATE porograph::porograph)
