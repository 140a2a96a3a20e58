#include "app/live/tailor-invitation.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/widgets/tailor-files.h"
#include "live/tailor-network.h"

#define SMALL_SIDE 132
#define LARGE_SIDE 440
/* The light margin that a QR code needs, in modules. */
#define QUIET_ZONE 4

struct _TailorInvitation
{
  GtkBox parent_instance;

  GtkDrawingArea *qr;
  GtkLabel *advice;
  GtkLabel *address;
  GtkLabel *code;
  GtkWidget *buttons;
  GtkWidget *project_button;
  GtkActionable *browser_button;

  char *link;        /* (nullable) */
  guint8 *modules;   /* (nullable): none where no other device can join. */
  gsize n_modules;   /* Along a side. */
  GtkWindow *screen; /* (nullable) (weak) */
};

G_DEFINE_FINAL_TYPE (TailorInvitation, tailor_invitation, GTK_TYPE_BOX)

/* Dark on light in every style, with whole pixels for each module, as cameras want it. */
static void
draw_cb (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer user_data)
{
  const TailorInvitation *self = user_data;
  const double step = floor (MIN (width, height) / (double) (self->n_modules + 2 * QUIET_ZONE));

  cairo_set_source_rgb (cr, 1, 1, 1);
  cairo_paint (cr);
  cairo_translate (cr, floor ((width - step * self->n_modules) / 2),
                   floor ((height - step * self->n_modules) / 2));
  for (gsize row = 0; row < self->n_modules; row++)
    for (gsize column = 0; column < self->n_modules; column++)
      if (self->modules[row * self->n_modules + column])
        cairo_rectangle (cr, step * column, step * row, step, step);
  cairo_set_source_rgb (cr, 0, 0, 0);
  cairo_fill (cr);
}

static gboolean
is_loopback (const char *url)
{
  g_autoptr (GUri) uri = g_uri_parse (url, G_URI_FLAGS_NONE, NULL);
  g_autoptr (GInetAddress) host = g_inet_address_new_from_string (g_uri_get_host (uri));

  return host != NULL && g_inet_address_get_is_loopback (host);
}

static void
set_texts (TailorInvitation *self, const char *url, const char *link, const char *code)
{
  const gboolean is_local = is_loopback (url);

  g_free (self->link);
  g_free (self->modules);
  self->link = g_strdup (link);
  self->n_modules = 0;
  self->modules = is_local ? NULL : tailor_qr_encode (link, &self->n_modules);

  gtk_label_set_text (self->advice, is_local ? _ ("The test opens on this computer alone, at")
                                             : _ ("Scan the square, or go to"));
  gtk_label_set_text (self->address, url);
  gtk_label_set_text (self->code, code);
  gtk_actionable_set_action_target (self->browser_button, "s", link);
  gtk_widget_set_visible (self->project_button, !is_local);
  gtk_widget_set_visible (GTK_WIDGET (self->qr), self->modules != NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self->qr));
}

static void
close_screen (TailorInvitation *self)
{
  GtkWindow *screen = self->screen;

  g_clear_weak_pointer (&self->screen);
  if (screen != NULL)
    gtk_window_destroy (screen);
}

static void
project_cb (TailorInvitation *self)
{
  TailorInvitation *large = g_object_new (TAILOR_TYPE_INVITATION, "halign", GTK_ALIGN_CENTER,
                                          "valign", GTK_ALIGN_CENTER, "spacing", 48, NULL);
  GtkEventController *keys = gtk_shortcut_controller_new ();

  set_texts (large, gtk_label_get_text (self->address), self->link,
             gtk_label_get_text (self->code));
  gtk_widget_add_css_class (GTK_WIDGET (large), "large");
  gtk_widget_set_size_request (GTK_WIDGET (large->qr), LARGE_SIDE, LARGE_SIDE);
  gtk_widget_set_visible (large->buttons, FALSE);

  close_screen (self);
  g_set_weak_pointer (&self->screen, g_object_new (GTK_TYPE_WINDOW, "title", _ ("Join the Test"),
                                                   "child", large, "maximized", TRUE, NULL));
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys), gtk_shortcut_new (gtk_keyval_trigger_new (GDK_KEY_Escape, 0),
                                                        gtk_named_action_new ("window.close")));
  gtk_widget_add_controller (GTK_WIDGET (self->screen), keys);
  gtk_window_present (self->screen);
}

static void
copy_cb (TailorInvitation *self)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), self->link);
  tailor_widget_report (GTK_WIDGET (self), _ ("Link copied"), NULL);
}

static void
tailor_invitation_dispose (GObject *object)
{
  TailorInvitation *self = TAILOR_INVITATION (object);

  close_screen (self);
  g_clear_pointer (&self->link, g_free);
  g_clear_pointer (&self->modules, g_free);

  G_OBJECT_CLASS (tailor_invitation_parent_class)->dispose (object);
}

static void
tailor_invitation_class_init (TailorInvitationClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_invitation_dispose;
  gtk_widget_class_set_css_name (widget_class, "invitation");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-invitation.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorInvitation, qr);
  gtk_widget_class_bind_template_child (widget_class, TailorInvitation, advice);
  gtk_widget_class_bind_template_child (widget_class, TailorInvitation, address);
  gtk_widget_class_bind_template_child (widget_class, TailorInvitation, code);
  gtk_widget_class_bind_template_child (widget_class, TailorInvitation, buttons);
  gtk_widget_class_bind_template_child (widget_class, TailorInvitation, project_button);
  gtk_widget_class_bind_template_child (widget_class, TailorInvitation, browser_button);
  gtk_widget_class_bind_template_callback (widget_class, copy_cb);
  gtk_widget_class_bind_template_callback (widget_class, project_cb);
}

static void
tailor_invitation_init (TailorInvitation *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_size_request (GTK_WIDGET (self->qr), SMALL_SIDE, SMALL_SIDE);
  gtk_drawing_area_set_draw_func (self->qr, draw_cb, self, NULL);
}

void
tailor_invitation_show (TailorInvitation *self, const TailorSitting *sitting, const char *code)
{
  gtk_widget_set_visible (GTK_WIDGET (self), sitting != NULL);
  if (sitting == NULL)
    close_screen (self);
  else if (g_strcmp0 (self->link, tailor_sitting_get_join_url (sitting)) != 0)
    set_texts (self, tailor_sitting_get_url (sitting), tailor_sitting_get_join_url (sitting), code);
}
