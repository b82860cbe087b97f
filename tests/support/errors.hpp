#pragma once

#include <gridfit/core/error.hpp>

#include <gmock/gmock.h>

/// Expects a gridfit::Error whose message holds `text`.
#define EXPECT_ERROR(statement, text) \
  EXPECT_THAT([&] { statement; }, testing::ThrowsMessage<gridfit::Error>(testing::HasSubstr(text)))
