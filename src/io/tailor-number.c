#include "io/tailor-number.h"

#include <math.h>
#include <string.h>

#define MINUS_SIGN "−"

/* The powers of ten that a double holds exactly. */
static const double powers_of_ten[] = {
  1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
  1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
};

/* Writes @digits / 10^@decimals, without trailing zeros. */
static gsize
write_decimal (char *buffer, gboolean negative, guint64 digits, int decimals)
{
  char text[TAILOR_NUMBER_SIZE];
  char *const end = text + sizeof text;
  char *at = end;

  for (; decimals > 0 && digits % 10 == 0; decimals--)
    digits /= 10;
  do
    {
      *--at = '0' + digits % 10;
      digits /= 10;
      if (--decimals == 0)
        *--at = '.';
    }
  while (digits > 0 || decimals >= 0);
  if (negative)
    *--at = '-';

  memcpy (buffer, at, end - at);
  buffer[end - at] = '\0';

  return end - at;
}

/* @size · 10^@decimals, rounded, in exact arithmetic: 10^k is 5^k · 2^k. */
static guint64
scale_exactly (double size, int decimals)
{
  int exponent;
  unsigned __int128 product = (guint64) (frexp (size, &exponent) * 0x1p53);
  const int shift = 53 - exponent - decimals;

  product *= (guint64) (powers_of_ten[decimals] / (double) (1 << decimals));

  return (((product << 1) >> shift) + 1) >> 1;
}

gsize
tailor_number_serialize (char *buffer, double value)
{
  const double size = fabs (value);
  int decimals = 0;
  guint64 digits;

  if (size < 0x1p53 && size == (double) (gint64) size)
    return write_decimal (buffer, value < 0, (gint64) size, 0);
  if (!isfinite (value))
    return g_strlcpy (buffer, "", TAILOR_NUMBER_SIZE);
  if (size < 1e-6 || size >= 1e14)
    {
      if (g_ascii_strtod (g_ascii_formatd (buffer, TAILOR_NUMBER_SIZE, "%.15g", value), NULL)
          != value)
        g_ascii_dtostr (buffer, TAILOR_NUMBER_SIZE, value);
      return strlen (buffer);
    }

  /* Fifteen digits suffice if one correctly rounded division gives the value back (Clinger 1990);
   * seventeen always do. */
  while (decimals < 20 && size * powers_of_ten[decimals] < 1e14)
    decimals++;
  digits = scale_exactly (size, decimals);
  if ((double) digits / powers_of_ten[decimals] == size)
    return write_decimal (buffer, value < 0, digits, decimals);

  return write_decimal (buffer, value < 0, scale_exactly (size, decimals + 2), decimals + 2);
}

double
tailor_number_parse (const char *text)
{
  const gboolean typeset = g_str_has_prefix (text, MINUS_SIGN);
  const char *body = typeset ? text + strlen (MINUS_SIGN) : text;
  const gsize length = strspn (body, "0123456789+-.,eE");
  char plain[64], *end;
  double value;

  if (length == 0 || length >= sizeof plain || body[length] != '\0')
    return NAN;

  g_strlcpy (plain, body, sizeof plain);
  value = g_ascii_strtod (g_strdelimit (plain, ",", '.'), &end);
  if (*end != '\0' || !isfinite (value))
    return NAN;

  return typeset ? -value : value;
}
