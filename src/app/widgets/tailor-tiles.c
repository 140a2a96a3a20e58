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

/* Returns the end of the row that starts at @first. @natural is the sum of its natural widths. */
static guint
fill_row (const GArray *tiles, guint first, int capacity, int *natural)
{
  guint end = first;

  for (*natural = 0; end < tiles->len; end++)
    {
      int more = *natural + g_array_index (tiles, GtkRequestedSize, end).natural_size;

      if (end > first && more + (int) (end - first) * SPACING > capacity)
        break;
      *natural = more;
    }

  return end;
}

static guint
count_rows (const GArray *tiles, int capacity)
{
  guint n = 0;
  int natural;

  for (guint first = 0; first < tiles->len; first = fill_row (tiles, first, capacity, &natural))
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

/* Returns the height for @width. */
static int
arrange (GtkWidget *self, int width, gboolean allocate)
{
  g_autoptr (GArray) tiles = list_tiles (self);
  g_autofree int *widths = g_new (int, tiles->len);
  int capacity = balance (tiles, MIN (width, MAX_CAPACITY)), y = 0;
  gboolean mirrored = gtk_widget_get_direction (self) == GTK_TEXT_DIR_RTL;

  for (guint first = 0, end; first < tiles->len; first = end)
    {
      int natural, room, height = 0, x = 0;

      end = fill_row (tiles, first, capacity, &natural);
      room = width - (end - first - 1) * SPACING;
      for (guint i = first; i < end; i++)
        {
          const GtkRequestedSize *tile = &g_array_index (tiles, GtkRequestedSize, i);
          int wanted;

          widths[i] = MAX (room * tile->natural_size / natural, tile->minimum_size);
          room -= widths[i];
          natural -= tile->natural_size;
          gtk_widget_measure (tile->data, GTK_ORIENTATION_VERTICAL, widths[i], NULL, &wanted, NULL,
                              NULL);
          height = MAX (height, wanted);
        }
      for (guint i = first; allocate && i < end; x += widths[i++] + SPACING)
        gtk_widget_size_allocate (
            g_array_index (tiles, GtkRequestedSize, i).data,
            &(GtkAllocation){ mirrored ? width - x - widths[i] : x, y, widths[i], height }, -1);
      y += height + SPACING;
    }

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

GtkWidget *
tailor_tiles_new (void)
{
  return g_object_new (TAILOR_TYPE_TILES, NULL);
}

void
tailor_tiles_append (TailorTiles *self, GtkWidget *child)
{
  gtk_widget_set_parent (child, GTK_WIDGET (self));
}
