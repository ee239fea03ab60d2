// Preloaded in place of the system's resolver, so that a test sees each look-up and none leaves the machine.
// Names that start with "rebound." lead to 127.0.0.1, and no other name exists.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints, struct addrinfo **found) {
  __typeof__(getaddrinfo) *real = dlsym(RTLD_NEXT, "getaddrinfo");
  struct addrinfo numeric = hints ? *hints : (struct addrinfo){0};
  int may_look_up = !(numeric.ai_flags & AI_NUMERICHOST);
  numeric.ai_flags = (numeric.ai_flags | AI_NUMERICHOST) & ~AI_ADDRCONFIG;
  int status = real(name, service, &numeric, found);
  if (status == 0 || !name || !may_look_up) return status;

  FILE *log = fopen(getenv("LOOKUP_LOG") ?: "", "a");
  if (log) {
    fprintf(log, "%s\n", name);
    fclose(log);
  }
  return strncmp(name, "rebound.", 8) == 0 ? real("127.0.0.1", service, &numeric, found) : EAI_NONAME;
}
