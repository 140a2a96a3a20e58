#include "app/window/tailor-workspace.h"

#include "app/data/tailor-item-drawer.h"
#include "app/page/tailor-page-frame.h"
#include "app/page/tailor-sidebar.h"
#include "app/run/tailor-player.h"
#include "app/window/tailor-navigation.h"

#define SETTINGS_WIDTH 300
#define LEAST_PAGE_WIDTH 600
/* The list has titles only if that leaves this much for a page and its settings. */
#define ROOMY_WIDTH 1060

enum
{
  WIDE,
  NARROW,
  N_LISTS,
};

struct _TailorWorkspace
{
  GtkWidget parent_instance;

  GtkWidget *lists[N_LISTS];
  GtkWidget *flap;
  GtkStack *frames;
  GtkStack *sidebars;
  GtkWidget *player;
  GtkWidget *drawer;

  GPtrArray *pages; /* Of TailorPage (unowned). */
  TailorPage *page;
};

enum
{
  PROP_PAGE = 1,
  PROP_SHOW_SETTINGS,
  N_PROPERTIES,
};

static GParamSpec *properties[N_PROPERTIES];
static guint changed_signal;

G_DEFINE_FINAL_TYPE (TailorWorkspace, tailor_workspace, GTK_TYPE_WIDGET)

static const char *
get_name (TailorPage *page)
{
  return TAILOR_PAGE_GET_CLASS (page)->name;
}

static guint
get_index (TailorWorkspace *self, TailorPage *page)
{
  guint index = 0;

  g_ptr_array_find (self->pages, page, &index);

  return index;
}

static TailorPage *
find_first_page_of (TailorWorkspace *self, TailorAnalysis *analysis)
{
  for (guint i = 0; i < self->pages->len; i++)
    if (tailor_page_get_analysis (self->pages->pdata[i]) == analysis)
      return self->pages->pdata[i];

  return self->pages->pdata[0];
}

static void
set_has_news (TailorWorkspace *self, TailorPage *page, gboolean has_news)
{
  for (gsize k = 0; k < N_LISTS; k++)
    tailor_navigation_set_has_news (TAILOR_NAVIGATION (self->lists[k]), get_index (self, page),
                                    has_news);
}

static void
update (TailorWorkspace *self)
{
  TailorAnalysis *analysis = tailor_page_get_analysis (self->page);

  gtk_widget_set_visible (self->player,
                          tailor_analysis_has_flag (analysis, TAILOR_ANALYSIS_HAS_ROUNDS)
                              && tailor_analysis_get_result (analysis) != NULL);
  g_signal_emit (self, changed_signal, 0);
}

/* The drawer is for pages that show the open answers, and not a simulation's. */
static void
update_drawer (TailorWorkspace *self)
{
  TailorAnalysis *analysis = tailor_page_get_analysis (self->page);
  const TailorRequest *origin = tailor_analysis_get_origin (analysis);
  const TailorDataset *dataset = tailor_session_get_dataset (tailor_page_get_session (self->page));
  const gboolean is_on_data = TAILOR_PAGE_GET_CLASS (self->page)->is_about_answers;

  tailor_item_drawer_suit_page (
      TAILOR_ITEM_DRAWER (self->drawer),
      is_on_data || (origin != NULL && tailor_request_get_input (origin, 0) == dataset),
      TAILOR_PAGE_GET_CLASS (self->page)->opens_item);
}

/* A page has news when a result or an error came while another analysis was on show. */
static void
outcome_changed_cb (TailorWorkspace *self, TailorPage *page)
{
  TailorAnalysis *analysis = tailor_page_get_analysis (page);
  const gboolean has_outcome =
      tailor_analysis_get_result (analysis) != NULL || tailor_analysis_get_error (analysis) != NULL;

  if (page == self->page && !TAILOR_PAGE_GET_CLASS (page)->is_about_answers)
    update_drawer (self);
  set_has_news (self, page,
                has_outcome && analysis != tailor_page_get_analysis (self->page)
                    && page == find_first_page_of (self, analysis));
}

static int
get_list_width (TailorWorkspace *self, gsize list)
{
  int width;

  gtk_widget_measure (self->lists[list], GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL, NULL);

  return width;
}

static void
tailor_workspace_measure (GtkWidget *widget,
                          GtkOrientation orientation,
                          int for_size,
                          int *minimum,
                          int *natural,
                          int *minimum_baseline,
                          int *natural_baseline)
{
  TailorWorkspace *self = TAILOR_WORKSPACE (widget);

  gtk_widget_measure (self->flap, orientation, -1, minimum, natural, NULL, NULL);
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    {
      *minimum += get_list_width (self, NARROW);
      *natural += get_list_width (self, WIDE);
    }
}

static void
tailor_workspace_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  TailorWorkspace *self = TAILOR_WORKSPACE (widget);
  const gboolean mirrored = gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL;
  const gsize list = width - get_list_width (self, WIDE) >= ROOMY_WIDTH ? WIDE : NARROW;
  const int list_width = get_list_width (self, list);

  for (gsize k = 0; k < N_LISTS; k++)
    gtk_widget_set_child_visible (self->lists[k], k == list);
  gtk_widget_size_allocate (
      self->lists[list],
      &(GtkAllocation){ mirrored ? width - list_width : 0, 0, list_width, height }, -1);
  gtk_widget_size_allocate (
      self->flap, &(GtkAllocation){ mirrored ? 0 : list_width, 0, width - list_width, height }, -1);
}

static void
tailor_workspace_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  TailorWorkspace *self = TAILOR_WORKSPACE (object);

  if (id == PROP_PAGE)
    g_value_set_object (value, self->page);
  else
    g_value_set_boolean (value, adw_flap_get_reveal_flap (ADW_FLAP (self->flap)));
}

static void
tailor_workspace_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  g_assert (id == PROP_SHOW_SETTINGS);

  adw_flap_set_reveal_flap (ADW_FLAP (TAILOR_WORKSPACE (object)->flap),
                            g_value_get_boolean (value));
}

static void
reveal_changed_cb (GObject *self)
{
  g_object_notify_by_pspec (self, properties[PROP_SHOW_SETTINGS]);
}

static void
tailor_workspace_dispose (GObject *object)
{
  TailorWorkspace *self = TAILOR_WORKSPACE (object);

  for (gsize k = 0; k < N_LISTS; k++)
    g_clear_pointer (&self->lists[k], gtk_widget_unparent);
  g_clear_pointer (&self->flap, gtk_widget_unparent);
  g_clear_pointer (&self->pages, g_ptr_array_unref);

  G_OBJECT_CLASS (tailor_workspace_parent_class)->dispose (object);
}

static void
tailor_workspace_class_init (TailorWorkspaceClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = tailor_workspace_get_property;
  object_class->set_property = tailor_workspace_set_property;
  object_class->dispose = tailor_workspace_dispose;
  GTK_WIDGET_CLASS (klass)->measure = tailor_workspace_measure;
  GTK_WIDGET_CLASS (klass)->size_allocate = tailor_workspace_size_allocate;

  properties[PROP_PAGE] = g_param_spec_object ("page", NULL, NULL, TAILOR_TYPE_PAGE,
                                               G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
  properties[PROP_SHOW_SETTINGS] =
      g_param_spec_boolean ("show-settings", NULL, NULL, TRUE,
                            G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS);
  g_object_class_install_properties (object_class, N_PROPERTIES, properties);
  changed_signal = g_signal_new ("changed", TAILOR_TYPE_WORKSPACE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
tailor_workspace_init (TailorWorkspace *self)
{
  GtkWidget *content = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL,
                                     "hexpand", TRUE, "width-request", LEAST_PAGE_WIDTH, NULL);

  self->pages = g_ptr_array_new ();
  self->frames = g_object_new (GTK_TYPE_STACK, "hhomogeneous", FALSE, "vhomogeneous", FALSE,
                               "vexpand", TRUE, NULL);
  self->sidebars = g_object_new (GTK_TYPE_STACK, "hhomogeneous", FALSE, "width-request",
                                 SETTINGS_WIDTH, "hexpand", FALSE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->sidebars), "background");
  gtk_box_append (GTK_BOX (content), GTK_WIDGET (self->frames));

  self->flap =
      g_object_new (ADW_TYPE_FLAP, "content", content, "flap", self->sidebars, "separator",
                    gtk_separator_new (GTK_ORIENTATION_VERTICAL), "flap-position", GTK_PACK_END,
                    "locked", TRUE, "swipe-to-open", FALSE, "swipe-to-close", FALSE,
                    "fold-threshold-policy", ADW_FOLD_THRESHOLD_POLICY_MINIMUM, NULL);
  g_signal_connect_swapped (self->flap, "notify::reveal-flap", G_CALLBACK (reveal_changed_cb),
                            self);

  for (gsize k = 0; k < N_LISTS; k++)
    {
      self->lists[k] = tailor_navigation_new (k == NARROW);
      gtk_widget_set_parent (self->lists[k], GTK_WIDGET (self));
    }
  gtk_widget_set_parent (self->flap, GTK_WIDGET (self));
}

static void
add_page (TailorWorkspace *self, TailorDocument *document, const TailorPageClass *klass)
{
  TailorPage *page = g_object_new (G_TYPE_FROM_CLASS (klass), "document", document, NULL);

  g_ptr_array_add (self->pages, page);
  gtk_stack_add_named (self->frames, tailor_page_frame_new (page), klass->name);
  g_signal_connect_object (page, "analysis-notify", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (page, "analysis-notify::result", G_CALLBACK (outcome_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (page, "analysis-notify::error", G_CALLBACK (outcome_changed_cb), self,
                           G_CONNECT_SWAPPED);
}

TailorWorkspace *
tailor_workspace_new (TailorDocument *document)
{
  TailorWorkspace *self = g_object_new (TAILOR_TYPE_WORKSPACE, NULL);
  const GPtrArray *classes = tailor_page_list_classes ();

  self->player =
      tailor_player_new (tailor_session_get_playback (tailor_document_get_session (document)));
  self->drawer = tailor_item_drawer_new (document);
  gtk_box_append (GTK_BOX (adw_flap_get_content (ADW_FLAP (self->flap))), self->drawer);
  gtk_box_append (GTK_BOX (adw_flap_get_content (ADW_FLAP (self->flap))), self->player);
  for (guint i = 0; i < classes->len; i++)
    add_page (self, document, classes->pdata[i]);
  tailor_workspace_show_analysis (self, NULL);

  return self;
}

TailorPage *
tailor_workspace_get_page (TailorWorkspace *self)
{
  return self->page;
}

const GPtrArray *
tailor_workspace_get_pages (TailorWorkspace *self)
{
  return self->pages;
}

TailorPage *
tailor_workspace_find_page (TailorWorkspace *self, const char *name)
{
  for (guint i = 0; i < self->pages->len; i++)
    if (g_strcmp0 (get_name (self->pages->pdata[i]), name) == 0)
      return self->pages->pdata[i];

  return NULL;
}

void
tailor_workspace_show_page (TailorWorkspace *self, TailorPage *page)
{
  g_return_if_fail (TAILOR_IS_WORKSPACE (self) && TAILOR_IS_PAGE (page));

  self->page = page;
  /* Sidebars are built when they are first needed, so that a window opens sooner. */
  if (gtk_stack_get_child_by_name (self->sidebars, get_name (page)) == NULL)
    gtk_stack_add_named (self->sidebars, tailor_sidebar_new (page), get_name (page));
  gtk_stack_set_visible_child_name (self->sidebars, get_name (page));
  gtk_stack_set_visible_child_name (self->frames, get_name (page));

  for (gsize k = 0; k < N_LISTS; k++)
    tailor_navigation_select (TAILOR_NAVIGATION (self->lists[k]), get_index (self, page));
  set_has_news (self, find_first_page_of (self, tailor_page_get_analysis (page)), FALSE);
  update_drawer (self);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_PAGE]);
  update (self);
}

void
tailor_workspace_show_analysis (TailorWorkspace *self, TailorAnalysis *analysis)
{
  tailor_workspace_show_page (self, find_first_page_of (self, analysis));
}

gboolean
tailor_workspace_check_settings (TailorWorkspace *self)
{
  if (tailor_sidebar_check (TAILOR_SIDEBAR (gtk_stack_get_visible_child (self->sidebars))))
    return TRUE;

  adw_flap_set_reveal_flap (ADW_FLAP (self->flap), TRUE);

  return FALSE;
}

void
tailor_workspace_store_view (TailorWorkspace *self, GVariantDict *view)
{
  g_variant_dict_insert (view, "page", "s", get_name (self->page));
  for (guint i = 0; i < self->pages->len; i++)
    {
      TailorPage *page = self->pages->pdata[i];
      g_auto (GVariantDict) own = G_VARIANT_DICT_INIT (NULL);

      if (TAILOR_PAGE_GET_CLASS (page)->store_view == NULL)
        continue;
      TAILOR_PAGE_GET_CLASS (page)->store_view (page, &own);
      g_variant_dict_insert_value (view, get_name (page), g_variant_dict_end (&own));
    }
}

/* A project from the command line names no page, and opens where its result is. */
void
tailor_workspace_restore_view (TailorWorkspace *self, GVariant *view)
{
  g_autoptr (GVariantDict) stored = g_variant_dict_new (view);
  TailorAnalysis *with_result = NULL;
  const char *name = NULL;

  for (guint i = 0; i < self->pages->len; i++)
    {
      TailorPage *page = self->pages->pdata[i];
      g_autoptr (GVariant) members =
          g_variant_dict_lookup_value (stored, get_name (page), G_VARIANT_TYPE_VARDICT);
      g_autoptr (GVariantDict) own = g_variant_dict_new (members);

      if (TAILOR_PAGE_GET_CLASS (page)->restore_view != NULL)
        TAILOR_PAGE_GET_CLASS (page)->restore_view (page, own);
      if (tailor_page_get_result (page) != NULL)
        with_result = tailor_page_get_analysis (page);
    }

  g_variant_dict_lookup (stored, "page", "&s", &name);
  if (tailor_workspace_find_page (self, name) != NULL)
    tailor_workspace_show_page (self, tailor_workspace_find_page (self, name));
  else
    tailor_workspace_show_analysis (self, with_result);
}
