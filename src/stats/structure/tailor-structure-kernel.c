#include "stats/structure/tailor-structure-kernel.h"

#define LANES (TAILOR_VECTOR_BYTES / sizeof (float))
/* A tile of this many rows by as many keeps its sums in registers. */
#define TILE (LANES == 16 ? 5 : 3)

typedef float Floats __attribute__ ((vector_size (TAILOR_VECTOR_BYTES), may_alias, aligned (4)));

void
TAILOR_KERNEL (tailor_flip_signs) (const float *values,
                                   const guint32 *signs,
                                   gsize n,
                                   float *flipped)
{
  for (gsize w = 0; w < n / 32; w++)
    {
      const guint32 word = signs[w];

#pragma omp simd
      for (guint32 bit = 0; bit < 32; bit++)
        flipped[32 * w + bit] = (word >> bit) & 1 ? -values[32 * w + bit] : values[32 * w + bit];
    }
}

static void
add_tile (const float *rows, gsize n_rows, gsize length, gsize j, gsize k, float *products)
{
  const Floats *left[TILE], *right[TILE];
  Floats sums[TILE][TILE] = { { { 0 } } };

  /* A tile that reaches past the last row repeats that row. */
  for (gsize t = 0; t < TILE; t++)
    {
      left[t] = (const Floats *) (rows + MIN (j + t, n_rows - 1) * length);
      right[t] = (const Floats *) (rows + MIN (k + t, n_rows - 1) * length);
    }
  for (gsize v = 0; v < length / LANES; v++)
    {
      Floats loaded[TILE];

      for (gsize b = 0; b < TILE; b++)
        loaded[b] = right[b][v];
      for (gsize a = 0; a < TILE; a++)
        for (gsize b = 0; b < TILE; b++)
          sums[a][b] += left[a][v] * loaded[b];
    }

  for (gsize a = 0; a < TILE; a++)
    for (gsize b = 0; b < TILE; b++)
      {
        float sum = 0;

#pragma omp simd reduction(+ : sum)
        for (gsize lane = 0; lane < LANES; lane++)
          sum += sums[a][b][lane];
        if (j + a < n_rows && k + b < n_rows)
          products[(j + a) * n_rows + k + b] += sum;
      }
}

void
TAILOR_KERNEL (tailor_add_row_products) (const float *rows,
                                         gsize n_rows,
                                         gsize length,
                                         float *products)
{
  for (gsize j = 0; j < n_rows; j += TILE)
    for (gsize k = 0; k <= j; k += TILE)
      add_tile (rows, n_rows, length, j, k, products);
}

void
TAILOR_KERNEL (tailor_apply_matrix) (const float *matrix,
                                     gsize n,
                                     const float *vector,
                                     float *image)
{
  for (gsize j = 0; j < n; j++)
    {
      float sum = 0;

#pragma omp simd reduction(+ : sum)
      for (gsize k = 0; k < n; k++)
        sum += matrix[j * n + k] * vector[k];
      image[j] = sum;
    }
}
