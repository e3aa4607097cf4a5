#pragma once

#include "physics/geometry/vectorise.hpp"
