#pragma once

// Where a program that uses the installed library starts: `porograph::Run`.
#include "forecast/run.hpp"
