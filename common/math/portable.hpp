#pragma once

/// The transcendental functions, with the same bits on every platform.
///
/// The C library's results differ between libraries, versions and processors, and a world that is
/// one bit off soon looks different. These use only operations that IEEE 754 rounds exactly. Each
/// is within one unit in the last place, is exact where the result can be represented, and treats
/// zeros, infinities and NaN as the C standard does. `std::sqrt`, `floor`, `fmod`, `remainder` and
/// their like are exact already.
namespace tickwire::portable {

double sin(double x);
double cos(double x);
double tan(double x);
double asin(double x);
double acos(double x);
double atan(double x);
double atan2(double y, double x);
double exp(double x);
double expm1(double x);
double log(double x);
double log(double x, double base);
double pow(double x, double y);
double hypot(double x, double y);

// These are several times faster than the above.
float sin(float x);
float cos(float x);
float tan(float x);
float asin(float x);
float acos(float x);
float atan(float x);
float atan2(float y, float x);
float exp(float x);
float expm1(float x);
float log(float x);
float log(float x, float base);
float pow(float x, float y);
float hypot(float x, float y);

}  // namespace tickwire::portable
