#include "model/decimal.h"

#include <random>

#include "support.h"

namespace skep {
namespace {

TEST(SortableNumber, SortsAsNumbersDo) {
  const std::string nines(37, '9');
  const std::vector<std::string> ascending = {"-1e10", "-100", "-10.5", "-10",       "-9.99",
                                              "-0.01", "0",    "0.001", "0.5",       "1",
                                              "1.5",   "9",    "10",    nines + "8", nines + "9"};
  for (size_t i = 1; i < ascending.size(); ++i) {
    EXPECT_LT(SortableNumber(ascending[i - 1]), SortableNumber(ascending[i])) << ascending[i];
  }
}

TEST(SortableNumber, IgnoresSpelling) {
  for (const char* seven : {"007", "+7", "7.000", "0.7E1", "70e-1"}) {
    EXPECT_EQ(SortableNumber(seven), SortableNumber("7")) << seven;
  }
  EXPECT_EQ(SortableNumber("-0.0"), SortableNumber("0"));
}

TEST(SortableNumber, RefusesWhatIsNoNumber) {
  for (const char* bad : {"", "-", ".", "1.2.3", "1e", "1e999999", "x"}) {
    EXPECT_EQ(SortableNumber(bad), std::nullopt) << bad;
  }
}

TEST(Decimal, UsesJavasTwosComplement) {
  const Decimal decimal = ParseDecimal("-1.29").value();
  EXPECT_EQ(decimal.unscaled, "\xFF\x7F");
  EXPECT_EQ(decimal.scale, 2);
  EXPECT_EQ(ParseDecimal("128").value().unscaled, std::string("\0\x80", 2));
}

TEST(Decimal, RandomOnesRoundTripThroughText) {
  std::mt19937 random(1);
  for (int i = 0; i < 2000; ++i) {
    Decimal decimal;
    decimal.scale = static_cast<int16_t>(static_cast<int>(random() % 50) - 5);
    // A first byte of 1 to 254 makes it the shortest form.
    decimal.unscaled = std::string(1, static_cast<char>(1 + (random() % 254)));
    for (size_t more = random() % 16; more > 0; --more)
      decimal.unscaled += static_cast<char>(random());
    EXPECT_TRUE(ParseDecimal(DecimalText(decimal)) == decimal) << DecimalText(decimal);
  }
}

}  // namespace
}  // namespace skep
