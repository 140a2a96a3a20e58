#include "app/tailor-application.h"
#include "jobs/tailor-job.h"

int
main (int argc, char **argv)
{
  g_autoptr (TailorApplication) application = NULL;

  tailor_init ();
  application = tailor_application_new (G_APPLICATION_DEFAULT_FLAGS);

  return g_application_run (G_APPLICATION (application), argc, argv);
}
