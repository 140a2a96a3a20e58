/* For kernels: equations 1 and 2 on a register of counts. */

#pragma once

#include "tailoring/tailor/tailor-algebra-kernel.h"
#include "tailoring/tailor/tailor-column-lanes.h"

/* Adds @value to *@up where the wins dominate, and to *@down where the losses do. With no lead it
 * may add to both, and never to one alone.
 *
 * Sets of 1 to 4 @known_chunks give counts that AVX-512 looks up. A count one past the end of its
 * table wraps to the start, harmlessly: the other count is then 0, which dominates nothing. */
INLINE void
decide (Lanes wins,
        Lanes losses,
        const TailorBar *bar,
        gsize known_chunks,
        Lanes value,
        Lanes *up,
        Lanes *down)
{
  const FloatLanes lead = __builtin_convertvector(wins - losses, FloatLanes);
  const FloatLanes needed = bar->square * __builtin_convertvector(wins + losses, FloatLanes);
  const FloatLanes signed_square = lead * (FloatLanes) ((Lanes) lead & G_MAXINT32);

#ifdef __AVX512F__
  if (known_chunks >= 1 && known_chunks <= 4)
    {
      *up = lanes_add_where_reaching (*up, wins, bar->needed, 32 * known_chunks, losses, value);
      *down = lanes_add_where_reaching (*down, losses, bar->needed, 32 * known_chunks, wins, value);
      return;
    }
#endif
  *up = lanes_add_where_at_least (*up, signed_square, needed, value);
  *down = lanes_add_where_at_least (*down, -signed_square, needed, value);
}
