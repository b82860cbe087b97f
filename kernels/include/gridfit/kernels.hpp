#pragma once

#include <gridfit/gridfit.hpp>
#include <gridfit/kernels/elementwise.hpp>
#include <gridfit/kernels/reduce.hpp>
