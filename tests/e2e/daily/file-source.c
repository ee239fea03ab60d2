// Stands in for a file manager: `file-source files PATH...` or `file-source image PATH`.
// It puts them on the clipboard, and the files can be dragged from its window.
#include <gtk/gtk.h>

static char **uris;

static void give(gpointer source, GtkSelectionData *data) {
  if (!gtk_selection_data_set_uris(data, uris)) gtk_selection_data_set_text(data, g_filename_from_uri(uris[0], NULL, NULL), -1);
}

static void give_dragged(gpointer source, gpointer drag, GtkSelectionData *data) { give(source, data); }

static void announce(GtkWindow *window) {
  if (gtk_window_is_active(window)) g_print("active\n");
}

int main(int argc, char **argv) {
  gtk_init(&argc, &argv);
  uris = g_new0(char *, argc);
  for (int i = 2; i < argc; i++) uris[i - 2] = g_filename_to_uri(argv[i], NULL, NULL);

  GtkTargetEntry targets[] = {{"text/uri-list", 0, 0}, {"UTF8_STRING", 0, 0}};
  GtkClipboard *clipboard = gtk_clipboard_get(GDK_SELECTION_CLIPBOARD);
  if (g_str_equal(argv[1], "image")) gtk_clipboard_set_image(clipboard, gdk_pixbuf_new_from_file(argv[2], NULL));
  else gtk_clipboard_set_with_data(clipboard, targets, 2, (GtkClipboardGetFunc)give, NULL, NULL);

  GtkWidget *window = gtk_window_new(GTK_WINDOW_TOPLEVEL);
  gtk_window_set_default_size(GTK_WINDOW(window), 100, 100);
  gtk_drag_source_set(window, GDK_BUTTON1_MASK, targets, 2, GDK_ACTION_COPY);
  g_signal_connect(window, "drag-data-get", G_CALLBACK(give_dragged), NULL);
  g_signal_connect(window, "notify::is-active", G_CALLBACK(announce), NULL);
  gtk_widget_show_all(window);
  gtk_main();
}
