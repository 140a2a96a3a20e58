#include "app/widgets/tailor-tiles.h"

#define SPACING 12
/* On a wider page the tiles grow, and no more of them join a row. */
#define MAX_CAPACITY 1800

struct _TailorTiles
{
  GtkWidget parent_instance;
};

G_DEFINE_FINAL_TYPE (TailorTiles, tailor_tiles, GTK_TYPE_WIDGET)

/* Returns: (transfer full): a GtkRequestedSize, across, for each child that is shown. */
static GArray *
list_tiles (GtkWidget *self)
{
  GArray *tiles = g_array_new (FALSE, FALSE, sizeof (GtkRequestedSize));

  for (GtkWidget *child = gtk_widget_get_first_child (self); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (gtk_widget_should_layout (child))
      {
        GtkRequestedSize tile = { child };

        gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, &tile.minimum_size,
                            &tile.natural_size, NULL, NULL);
        tile.natural_size = MAX (tile.natural_size, 1);
        g_array_append_val (tiles, tile);
      }

  return tiles;
}

/* Returns the start of the row that ends before @end. Rows are filled from the last, so that the
 * room to spare goes to the first tiles, which matter most. */
static guint
fill_row (const GArray *tiles, guint end, int capacity)
{
  guint first = end;

  for (int used = -SPACING; first > 0; first--)
    {
      used += SPACING + g_array_index (tiles, GtkRequestedSize, first - 1).natural_size;
      if (first < end && used > capacity)
        break;
    }

  return first;
}

static guint
count_rows (const GArray *tiles, int capacity)
{
  guint n = 0;

  for (guint end = tiles->len; end > 0; end = fill_row (tiles, end, capacity))
    n++;

  return n;
}

/* The least capacity that needs no more rows, which evens them out. */
static int
balance (const GArray *tiles, int capacity)
{
  guint n_rows = count_rows (tiles, capacity);

  for (int step = 1024; step > 0; step /= 2)
    if (capacity > step && count_rows (tiles, capacity - step) == n_rows)
      capacity -= step;

  return capacity;
}

/* Shares @width out by natural widths. Returns the row's height; places it unless @y is negative.
 */
static int
arrange_row (GtkWidget *self, const GtkRequestedSize *tiles, guint n, int width, int y)
{
  g_autofree int *widths = g_new (int, n);
  gboolean mirrored = gtk_widget_get_direction (self) == GTK_TEXT_DIR_RTL;
  int room = width - (n - 1) * SPACING, natural = 0, height = 0, x = 0;

  for (guint i = 0; i < n; i++)
    natural += tiles[i].natural_size;
  for (guint i = 0; i < n; i++)
    {
      int wanted;

      widths[i] = MAX (room * tiles[i].natural_size / natural, tiles[i].minimum_size);
      room -= widths[i];
      natural -= tiles[i].natural_size;
      gtk_widget_measure (tiles[i].data, GTK_ORIENTATION_VERTICAL, widths[i], NULL, &wanted, NULL,
                          NULL);
      height = MAX (height, wanted);
    }
  for (guint i = 0; y >= 0 && i < n; x += widths[i++] + SPACING)
    gtk_widget_size_allocate (
        tiles[i].data,
        &(GtkAllocation){ mirrored ? width - x - widths[i] : x, y, widths[i], height }, -1);

  return height;
}

/* Returns the height for @width. */
static int
arrange (GtkWidget *self, int width, gboolean allocate)
{
  g_autoptr (GArray) tiles = list_tiles (self);
  g_autofree guint *ends = g_new (guint, tiles->len + 1);
  int capacity = balance (tiles, MIN (width, MAX_CAPACITY)), y = 0;
  guint row = 0;

  for (ends[0] = tiles->len; ends[row] > 0; row++)
    ends[row + 1] = fill_row (tiles, ends[row], capacity);
  for (; row > 0; row--)
    y += SPACING
         + arrange_row (self, &g_array_index (tiles, GtkRequestedSize, ends[row]),
                        ends[row - 1] - ends[row], width, allocate ? y : -1);

  return MAX (y - SPACING, 0);
}

static void
tailor_tiles_measure (GtkWidget *widget,
                      GtkOrientation orientation,
                      int for_size,
                      int *minimum,
                      int *natural,
                      int *minimum_baseline,
                      int *natural_baseline)
{
  g_autoptr (GArray) tiles = list_tiles (widget);

  *minimum = *natural = 0;
  for (guint i = 0; i < tiles->len; i++)
    {
      const GtkRequestedSize *tile = &g_array_index (tiles, GtkRequestedSize, i);

      *minimum = MAX (*minimum, tile->minimum_size);
      *natural += tile->natural_size + (i > 0 ? SPACING : 0);
    }
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    return;

  /* With no width given, no height may be claimed that some width would undercut. */
  *natural = arrange (widget, for_size >= 0 ? for_size : *natural, FALSE);
  *minimum = for_size >= 0 ? *natural : 0;
}

static GtkSizeRequestMode
tailor_tiles_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
tailor_tiles_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  arrange (widget, width, TRUE);
}

static void
tailor_tiles_dispose (GObject *object)
{
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (object))) != NULL)
    gtk_widget_unparent (child);

  G_OBJECT_CLASS (tailor_tiles_parent_class)->dispose (object);
}

static void
tailor_tiles_class_init (TailorTilesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_tiles_dispose;
  widget_class->measure = tailor_tiles_measure;
  widget_class->get_request_mode = tailor_tiles_get_request_mode;
  widget_class->size_allocate = tailor_tiles_size_allocate;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
tailor_tiles_init (TailorTiles *self)
{
}
